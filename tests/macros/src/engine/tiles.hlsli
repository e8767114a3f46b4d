struct Tile { uint first; uint count; };
