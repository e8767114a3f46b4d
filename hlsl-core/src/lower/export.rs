//! The `export` functions of a library, for `spirv-link`. Vulkan itself cannot use them, so only
//! the target `universal1.5` gets them. As with DXC, each takes a pointer for every parameter.

use super::Lowerer;
use crate::builtins::Direction;
use crate::hir;
use crate::ir::{self, Need, Op, Value};
use crate::types::TypeId;

impl Lowerer<'_, '_> {
    /// Adds a function to the module's entries. Its stage is whichever this lowerer has.
    pub fn export(&mut self, id: hir::FunctionId) {
        let function = self.hir.function(id);
        self.describe_entry(id);
        let wrapper = self.b.module.declare_function(function.name);
        let outer = self.b.begin_function();
        self.b.loc = function.loc;
        let mut params = Vec::new();
        let mut args = Vec::new();
        for param in self.hir.params(function) {
            let ty = self.b.machine(self.hir.local(param.local).ty);
            let unique = self.b.module.next_value().0;
            if self.b.cx.types.has_handle(ty) {
                self.b.fail(TypeId::VOID, "an exported function cannot take a resource");
            }
            let pointer = self.b.fixed(Op::Argument(unique), 0, ty, &[]);
            params.push(pointer);
            args.push(if param.direction == Direction::In {
                self.b.load(pointer)
            } else {
                pointer
            });
        }
        let target = self.function(id);
        let result = self.b.call(target, function.result, &args);
        if function.result != TypeId::VOID {
            self.b.terminate(ir::Terminator::Return, &[result]);
        }
        self.b.end_function(wrapper, Value::NONE, outer);

        let (root, statics) = self.finish(wrapper);
        let mut needs = vec![Need::Capability(spirv::Capability::Linkage)];
        if self.has_mutable_statics() {
            needs.push(Need::Error(
                "an exported function cannot use a `static` variable that is not `const`"
                    .to_owned(),
            ));
        }
        let entry = self.b.module.entries.len();
        self.b.module.exports.push(ir::Export { entry, params, result: function.result });
        self.b.module.entries.push(ir::EntryPoint {
            name: self.b.cx.names.text(function.name).to_owned(),
            stage: self.stage,
            model: spirv::ExecutionModel::GLCompute,
            loc: function.loc,
            function: root,
            statics,
            needs,
            globals: Vec::new(),
            resources: Vec::new(),
        });
    }
}
