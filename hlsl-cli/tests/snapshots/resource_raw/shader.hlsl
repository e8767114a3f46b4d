// hlslc -T cs_6_0
// Raw buffers are arrays of words.
struct Header { uint count; float scale; };
RWByteAddressBuffer bytes;
[numthreads(1, 1, 1)] void main() {
    Header header = bytes.Load<Header>(8);
    bytes.Store(header.count, asuint(header.scale));
}
