// hlslc -T ps_6_0
// An instruction that the shader names by its opcode: OpBitCount.
[[vk::ext_instruction(205)]] uint ones(uint bits);
uint main(uint bits : BITS) : SV_Target { return ones(bits); }
