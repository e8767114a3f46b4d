//! The names that functions declare. They form one stack, which each block cuts back at its end.

use super::{Binding, Entity, ScopeId, Scopes, UNBOUND, Want};
use crate::base::intern::Name;
use crate::base::source::Loc;

impl Scopes {
    #[inline(always)]
    pub fn bind_local(&mut self, name: Name, entity: Entity, loc: Loc) {
        let slot = &mut self.slots[name.0 as usize];
        let previous = slot.local;
        slot.local = self.locals.len as u32;
        self.locals.push(Binding { name, entity, loc, previous, ..UNBOUND });
    }

    #[inline(always)]
    pub fn local_count(&self) -> u32 {
        self.locals.len as u32
    }

    /// Forgets all but the first `count` local bindings.
    pub fn drop_locals(&mut self, count: u32) {
        while self.locals.len > count as usize {
            self.locals.len -= 1;
            let binding = &self.locals.items[self.locals.len];
            self.slots[binding.name.0 as usize].local = binding.previous;
        }
    }

    /// Among the local bindings from `floor` on.
    #[inline(always)]
    pub fn find_local(&self, name: Name, floor: u32, want: Want) -> Entity {
        let mut index = self.slots[name.0 as usize].local;
        while index >= floor {
            let binding = &self.locals[index as usize];
            if binding.entity.fits(want) {
                return binding.entity;
            }
            index = binding.previous;
        }
        Entity::None
    }

    /// The latest local declaration of a name, if it is the `first` or a later one.
    #[inline(always)]
    pub fn local_declaration(&self, name: Name, first: u32) -> Option<Binding> {
        let index = self.slots[name.0 as usize].local;
        if index >= first { Some(self.locals[index as usize]) } else { None }
    }

    pub fn locals_from(&self, first: u32) -> &[Binding] {
        self.locals.tail(first as usize)
    }

    /// Lets the methods of a struct in a function see the local bindings from `floor` on.
    pub fn show_locals(&mut self, record: ScopeId, floor: u32) {
        self.get_mut(record).floor = Some(floor);
    }
}
