//===- ScanPrelude.h - The headers that are precompiled for the scanner ---===//
#pragma once

#include "runtime/builtins/Builtin.h"

#include <charconv>
#include <cmath>
#include <cstring>
#include <unordered_map>
