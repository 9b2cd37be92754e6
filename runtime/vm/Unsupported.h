//===- Unsupported.h - Forwards to the headers that replace it ------------===//
#pragma once

#include "runtime/object/Generator.h"
#include "runtime/value/BigInt.h"
#include "runtime/vm/Eval.h"
#include "runtime/vm/Literals.h"
