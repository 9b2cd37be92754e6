// os: the machine and its user.
const system = require("binding/system");
const { checkInteger } = require("internal/errors");
const { defineComputed } = require("internal/properties");

function tmpdir() {
  const { TMPDIR, TMP, TEMP } = process.env;
  return (TMPDIR || TMP || TEMP || "/tmp").replace(/(?<=.)\/$/, "");
}

function prefixLength(netmask) {
  const radix = netmask.includes(":") ? 16 : 10;
  const bits = netmask.split(/[.:]/).map((group) => (parseInt(group, radix) || 0).toString(2));
  return bits.join("").replaceAll("0", "").length;
}

function networkInterfaces() {
  const interfaces = {};
  for (const { name, address, netmask, mac, internal, scopeid } of system.interfaces()) {
    (interfaces[name] ??= []).push({
      address,
      netmask,
      family: scopeid === undefined ? "IPv4" : "IPv6",
      mac: Array.from(mac, (byte) => byte.charCodeAt(0).toString(16).padStart(2, "0")).join(":"),
      internal,
      cidr: `${address}/${prefixLength(netmask)}`,
      ...(scopeid !== undefined && { scopeid }),
    });
  }
  return interfaces;
}

Object.assign(exports, {
  arch: () => process.arch,
  availableParallelism: system.parallelism,
  cpus: system.processors,
  endianness: () => "LE",
  freemem: system.freeMemory,
  getPriority: (pid = 0) => system.priority(checkInteger(pid, "pid")),
  homedir: () => process.env.HOME ?? system.user().homedir,
  hostname: () => system.kernel().hostname,
  loadavg: system.loadAverages,
  networkInterfaces,
  platform: () => process.platform,
  release: () => system.kernel().release,
  setPriority(pid, priority) {
    if (priority === undefined) [pid, priority] = [0, pid];
    system.setPriority(checkInteger(pid, "pid"), checkInteger(priority, "priority", -20, 19));
  },
  tmpdir,
  totalmem: system.totalMemory,
  type: () => system.kernel().type,
  userInfo: () => ({ __proto__: null, ...system.user() }),
  uptime: system.uptime,
  version: () => system.kernel().version,
  machine: () => system.kernel().machine,
  EOL: "\n",
  devNull: "/dev/null",
});

defineComputed(exports, "constants", () => {
  const constants = require("binding/constants");
  const priority = {
    __proto__: null,
    PRIORITY_LOW: 19,
    PRIORITY_BELOW_NORMAL: 10,
    PRIORITY_NORMAL: 0,
    PRIORITY_ABOVE_NORMAL: -7,
    PRIORITY_HIGH: -14,
    PRIORITY_HIGHEST: -20,
  };
  const { signals } = require("internal/signals");
  return {
    __proto__: null,
    dlopen: constants.loader(),
    errno: constants.errors(),
    signals,
    priority,
  };
});
