// How many bits of colour the environment says that the terminal has.

function getColorDepth(env = process.env) {
  if (env.FORCE_COLOR !== undefined)
    return { "": 4, 1: 4, true: 4, 2: 8, 3: 24 }[env.FORCE_COLOR] ?? 1;
  if (env.NO_COLOR || env.NODE_DISABLE_COLORS || env.TERM === "dumb") return 1;
  if (env.TMUX || /^(truecolor|24bit)$/.test(env.COLORTERM) || /truecolor|kitty/.test(env.TERM))
    return 24;
  if ("CI" in env)
    return "GITHUB_ACTIONS" in env ? 24 : "GITLAB_CI" in env || "TRAVIS" in env ? 8 : 1;
  if (/^xterm-256/.test(env.TERM)) return 8;
  return env.COLORTERM ||
    /ansi|color|linux|direct|^(rxvt|screen|tmux|xterm|vt[12]00)/i.test(env.TERM)
    ? 4
    : 1;
}

function wantsColors(stream) {
  if (process.env.FORCE_COLOR !== undefined) return getColorDepth() > 2;
  return Boolean(stream?.isTTY) && (stream.getColorDepth?.() ?? 4) > 2;
}

module.exports = { getColorDepth, wantsColors };
