// util.parseArgs: command-line arguments to tokens, and those to values.
const { checkObject, codedError, invalidType, invalidValue } = require("internal/errors");

const refuse = (code, message) => codedError(TypeError, `ERR_PARSE_ARGS_${code}`, message);

function checkOption(name, option) {
  const { type, short, multiple, default: fallback } = checkObject(option, `options.${name}`);
  if (type !== "string" && type !== "boolean") {
    throw invalidType(`options.${name}.type`, "one of 'string' or 'boolean'", type);
  }
  if (short !== undefined && short.length !== 1) {
    throw invalidValue(`options.${name}.short`, short, "must be a single character");
  }
  if (fallback !== undefined && !(multiple ? Array.isArray(fallback) : typeof fallback === type)) {
    throw invalidType(
      `options.${name}.default`,
      multiple ? "an instance of Array" : type,
      fallback,
    );
  }
}

function tokenize(args, options) {
  const tokens = [];
  for (let next = 0; next < args.length;) {
    const index = next;
    const arg = args[next++];
    const addOption = (name, rawName, inline) => {
      const takesNext =
        inline === undefined && options[name]?.type === "string" && next < args.length;
      const value = takesNext ? args[next++] : inline;
      tokens.push({
        kind: "option",
        name,
        rawName,
        index,
        value,
        inlineValue: value === undefined ? undefined : !takesNext,
      });
    };
    if (arg === "--") {
      tokens.push({ kind: "option-terminator", index });
      while (next < args.length)
        tokens.push({ kind: "positional", index: next, value: args[next++] });
    } else if (arg.startsWith("--")) {
      const equals = arg.indexOf("=", 3);
      const rawName = equals < 0 ? arg : arg.slice(0, equals);
      addOption(rawName.slice(2), rawName, equals < 0 ? undefined : arg.slice(equals + 1));
    } else if (arg[0] === "-" && arg.length > 1) {
      for (let at = 1; at < arg.length; at++) {
        const name = Object.keys(options).find((key) => options[key].short === arg[at]) ?? arg[at];
        const takesRest = options[name]?.type === "string";
        addOption(name, `-${arg[at]}`, (takesRest && arg.slice(at + 1)) || undefined);
        if (takesRest) break;
      }
    } else {
      tokens.push({ kind: "positional", index, value: arg });
    }
  }
  return tokens;
}

function checkUsage({ name, rawName, value, inlineValue }, option, allowsPositionals) {
  if (!option) {
    const hint =
      ". To specify a positional argument starting with a '-', place it at the end of the command after '--', " +
      `as in '-- ${JSON.stringify(rawName)}`;
    throw refuse("UNKNOWN_OPTION", `Unknown option '${rawName}'${allowsPositionals ? hint : ""}`);
  }
  const spelling = `${option.short ? `-${option.short}, ` : ""}--${name}`;
  if (option.type === "string" && value === undefined) {
    throw refuse("INVALID_OPTION_VALUE", `Option '${spelling} <value>' argument missing`);
  }
  if (option.type === "boolean" && value !== undefined) {
    throw refuse("INVALID_OPTION_VALUE", `Option '${spelling}' does not take an argument`);
  }
  if (inlineValue === false && value.length > 1 && value[0] === "-") {
    const example = `'--${name}=-XYZ'${rawName.startsWith("--") ? "" : ` or '${rawName}-XYZ'`}`;
    throw refuse(
      "INVALID_OPTION_VALUE",
      `Option '${rawName}' argument is ambiguous.\nDid you forget to specify the option argument for '${rawName}'?\n` +
        `To specify an option argument starting with a dash use ${example}.`,
    );
  }
}

exports.parseArgs = function (config = {}) {
  const {
    args = process.argv.slice(2),
    strict = true,
    allowPositionals = !strict,
    allowNegative = false,
  } = config;
  if (!Array.isArray(args)) throw invalidType("args", "an instance of Array", args);
  const options = { __proto__: null, ...checkObject(config.options ?? {}, "options") };
  for (const name in options) checkOption(name, options[name]);

  const tokens = tokenize(args, options);
  const values = { __proto__: null };
  const positionals = [];
  for (const token of tokens) {
    if (token.kind === "positional") {
      if (!allowPositionals) {
        const message = `Unexpected argument '${token.value}'. This command does not take positional arguments`;
        throw refuse("UNEXPECTED_POSITIONAL", message);
      }
      positionals.push(token.value);
    } else if (token.kind === "option") {
      const mayNegate = allowNegative && token.name.startsWith("no-") && token.value === undefined;
      const isNegated = mayNegate && (!strict || options[token.name.slice(3)]?.type === "boolean");
      if (isNegated) token.name = token.name.slice(3);
      if (strict) checkUsage(token, options[token.name], allowPositionals);
      const value = token.value ?? !isNegated;
      if (options[token.name]?.multiple) (values[token.name] ??= []).push(value);
      else if (token.name !== "__proto__") values[token.name] = value;
    }
  }
  for (const name in options) {
    if (options[name].default !== undefined) values[name] ??= options[name].default;
  }
  return config.tokens ? { values, positionals, tokens } : { values, positionals };
};
