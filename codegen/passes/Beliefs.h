//===- Beliefs.h - Run-time checks of what the optimizer believes ---------===//
//
// Under --verify-types, compiled code checks each type and range that the optimizer takes
// as proven, and aborts at the first that is wrong. Most are checked once the passes are
// done. One that lets a pass remove a test is checked by that pass, where the test was.
// These functions emit nothing unless the graph `checksBeliefs`.
//
//===----------------------------------------------------------------------===//
#pragma once

#include "codegen/ir/Emitter.h"

namespace kiln::ir {

/// `believer` is the op that the message names.
void checkBelief(Emitter &emitter, Node *value, TypeSet believed, Op believer);
void checkBelief(Emitter &emitter, Node *value, Range believed, Op believer);

/// The last pass: checks all that the nodes say of themselves and of their inputs.
bool checkBeliefs(Graph &graph);

} // namespace kiln::ir
