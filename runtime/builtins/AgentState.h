//===- AgentState.h - What the builtins of all realms share ---------------===//
#pragma once

#include "runtime/core/state/Runtime.h"

namespace kiln {

struct Array;
struct Poller;

struct AgentState {
  /// Each is null until it is needed.
  struct Roots {
    /// From descriptions to the symbols of Symbol.for.
    Object *symbolRegistry;
    /// First-in, first-out lists; see Jobs.h.
    Array *jobs;
    Array *ticks;
    /// Promises that were rejected while they had no handler.
    Array *rejections;
    /// What WeakRefs have handed out since the jobs last ran out.
    Array *keptAlive;
    /// Every FinalizationRegistry that has targets.
    Array *registries;
    /// A heap of the timers, earliest first.
    Array *timers;
    Array *immediates;
    /// The pending calls of Atomics.waitAsync.
    Array *waiters;
    /// From the numbers that timers have been converted to, to those timers.
    Object *timersByNumber;
    /// From names to the `module` objects of runtime/node/lib/.
    Object *libraryModules;
    /// From numbers to the values that requests and handles of the event loop hold on to.
    Object *retained;
    /// See AsyncContext.h.
    Object *asyncContext;
    /// util.inspect, whose defaultOptions the console follows.
    Object *inspect;
    /// process.stdout and process.stderr, and their original `write`.
    Object *outputStreams[2];
    Value outputWrite;
    /// What JSON.parse has learnt about keys.
    Cell *jsonMemory;
    /// process.env, and its TZ as the C library last saw it.
    Object *environment;
    Value timeZone;
    /// From labels to the state of console.count and console.time.
    Object *consoleCounts;
    Object *consoleTimes;
  } roots{};

  /// May be null.
  const Poller *poller = nullptr;
  /// What each `join` on the stack is working on. gc-safe: that `join` keeps it alive.
  std::vector<Object *> joining;
  /// Of the main realm's promises; 0 until it is needed.
  uint64_t promiseHeader = 0;
  uint64_t randomState[2]{};
  /// Counts the times that the jobs have run out.
  uint64_t turn = 1;
  /// Where the unfinished jobs start.
  uint32_t nextJob = 0;
  uint64_t timerSequence = 0;
  /// The timers that keep the program running.
  uint32_t referencedTimers = 0;
  uint32_t consoleIndentation = 0;
  /// The turn in which a timer was last set, and the time that it counted from.
  uint64_t timedTurn = 0;
  uint64_t turnTime = 0;
  bool hasRunTimers = false;
  bool isExiting = false;
};

AgentState &createAgentState(Runtime &rt);
inline AgentState &agentOf(Runtime &rt) { return rt.agent ? *rt.agent : createAgentState(rt); }

} // namespace kiln
