#![deny(deprecated)]
use include_hlsl::include_hlsl;

macro_rules! truncating {
    ($($header:tt)*) => {
        include_hlsl!($($header)* stage = frag, source = "float2 main(float4 v : V) : SV_Target { return v; }");
    };
}

truncating!(mod warns,);
truncating!(mod denied, warnings = deny,);
truncating!(mod allowed, warnings = allow,);
truncating!(mod allowed_by_name, args = "-Wno-conversion",);
truncating!(#[allow(deprecated)] mod allowed_in_rust,);

fn main() {}
