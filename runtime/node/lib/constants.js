// constants: those of os and fs together.
const { dlopen, errno, priority, signals } = require("os").constants;

Object.assign(exports, dlopen, errno, priority, signals, require("binding/constants").files());
