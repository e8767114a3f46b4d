//! Typed indices into a module's lists: `module[id]` is the entry.

use std::ops::{Index, IndexMut};

use super::{Function, Global, Module, Need, Region, Resource, SpecConstant};

macro_rules! ids {
    ($($id:ident => $list:ident: $entry:ty,)*) => {$(
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
        pub struct $id(pub u32);

        impl Index<$id> for Module {
            type Output = $entry;

            #[inline(always)]
            fn index(&self, id: $id) -> &$entry {
                &self.$list[id.0 as usize]
            }
        }

        impl IndexMut<$id> for Module {
            #[inline(always)]
            fn index_mut(&mut self, id: $id) -> &mut $entry {
                &mut self.$list[id.0 as usize]
            }
        }
    )*};
}

ids! {
    FunctionId => functions: Function,
    GlobalId => globals: Global,
    NeedId => needs: Need,
    RegionId => regions: Region,
    ResourceId => resources: Resource,
    SpecConstantId => spec_constants: SpecConstant,
}

/// A variable that `specialize` holds as a value. It means something only during that walk.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub struct SlotId(pub u32);
