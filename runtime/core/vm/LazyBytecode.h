//===- LazyBytecode.h - Evaluated functions get bytecode when first called ===//
#pragma once

#include "runtime/core/state/Code.h"

namespace kiln {

inline bool lacksBytecode(const Code &code) { return code.record->code.count == 0; }

/// The Entry of a function that lacks bytecode.
Result<Value> generateAndEnter(Runtime &rt, Function *callee, Value thisValue, const Value *args,
                               uint32_t count, Value newTarget);
/// Null if the function now has bytecode; else why it cannot.
const std::string *ensureBytecode(Code &code);
/// Whether its image may still change, so that no other thread may read it.
bool isGrowing(const Unit &unit);
/// Ends that.
void generateAll(Unit &unit);

} // namespace kiln
