//! Inlining, SSA form and folding, in one walk.
