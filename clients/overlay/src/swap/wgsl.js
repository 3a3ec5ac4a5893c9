// Reads from WGSL what WebGPU will not tell: which resources an entry point uses, and so which
// bindings a `layout: "auto"` holds. The source has compiled, so its grammar is taken on trust.

/**
 * @typedef {object} Declaration  of a module-scope function or variable
 * @property {string} name
 * @property {number} offset  of the name, in the source
 * @property {string[]} head  the tokens before the name: attributes, keyword and address space
 * @property {string[]} rest  the tokens after it
 *
 * @typedef {object} Resource
 * @property {string} name
 * @property {number} offset
 * @property {number} group  NaN where it is an expression
 * @property {number} binding  likewise
 * @property {boolean} writable
 */

const TOKEN = /\/\/.*|\/\*|[\p{XID_Continue}]+|\S/gu;
const DECLARING = new Set(["fn", "var", "const", "let", "override", "alias", "struct"]);

/**
 * Block comments nest.
 * @param {string} source
 * @param {number} from just inside the comment
 */
function commentEnd(source, from) {
  const marks = /\/\*|\*\//g;
  marks.lastIndex = from;
  for (let depth = 1; depth > 0;) {
    const mark = marks.exec(source);
    if (!mark) return source.length;
    depth += mark[0] === "/*" ? 1 : -1;
  }
  return marks.lastIndex;
}

/** @param {string} source */
function tokenize(source) {
  const pattern = new RegExp(TOKEN);
  const tokens = [];
  const offsets = [];
  for (let match; (match = pattern.exec(source));) {
    if (match[0] === "/*") pattern.lastIndex = commentEnd(source, pattern.lastIndex);
    if (/^\/[/*]/.test(match[0])) continue;
    tokens.push(match[0]);
    offsets.push(match.index);
  }
  return { tokens, offsets };
}

/**
 * The index of the name that the keyword at `at` declares.
 * @param {string[]} tokens
 * @param {number} at
 */
function declaredAt(tokens, at) {
  return tokens[at + 1] === "<" ? tokens.indexOf(">", at) + 1 : at + 1;
}

/** @param {string} source */
function declarationsOf(source) {
  const { tokens, offsets } = tokenize(source);
  /** @type {Map<string, Declaration>} */
  const declarations = new Map();
  for (let at = 0, first = 0, depth = 0; at < tokens.length; at++) {
    if (tokens[at] === "{") depth++;
    else if (tokens[at] === "}") depth--;
    if (depth > 0 || (tokens[at] !== "}" && tokens[at] !== ";")) continue;
    const own = tokens.slice(first, at + 1);
    const keyword = own.findIndex((token, i) => DECLARING.has(token) && own[i - 1] !== "@");
    if (keyword >= 0) {
      const i = declaredAt(own, keyword);
      const [name, offset] = [own[i], offsets[first + i]];
      declarations.set(name, { name, offset, head: own.slice(0, i), rest: own.slice(i + 1) });
    }
    first = at + 1;
  }
  return declarations;
}

/**
 * The names that a function takes from the module: not its members, parameters or locals.
 * @param {string[]} tokens from its parameters to its end
 */
function freeNames(tokens) {
  /** @type {Set<string>} */
  const free = new Set();
  const scopes = [{ names: new Set(), isLoopHead: false }];
  let local = ""; // comes into scope only after its initializer
  for (let at = 0; at < tokens.length; at++) {
    const token = tokens[at];
    const { names } = scopes[scopes.length - 1];
    if (token === "{" || token === "for") {
      scopes.push({ names: new Set(), isLoopHead: token === "for" });
    } else if (token === "}") {
      scopes.pop();
      if (scopes[scopes.length - 1].isLoopHead) scopes.pop();
    } else if (token === ";") {
      names.add(local);
      local = "";
    } else if (DECLARING.has(token)) {
      at = declaredAt(tokens, at);
      local = tokens[at];
    } else if (scopes.length === 1) {
      if (tokens[at + 1] === ":") names.add(token); // a parameter
    } else if (tokens[at - 1] !== "." && !scopes.some((scope) => scope.names.has(token))) {
      free.add(token);
    }
  }
  return free;
}

export class Wgsl {
  #declarations;

  /** @param {string} source */
  constructor(source) {
    this.#declarations = declarationsOf(source);
  }

  /**
   * @param {string} stage "vertex", "fragment" or "compute"
   * @param {string} [name] by default, the stage's only entry point
   */
  entryPoint(stage, name) {
    if (name !== undefined) return this.#declarations.get(name);
    const isOfStage = (/** @type {Declaration} */ { head }) =>
      head.some((token, i) => token === stage && head[i - 1] === "@");
    return [...this.#declarations.values()].find(isOfStage);
  }

  /**
   * The resources that `entry` and the functions under it name.
   * @param {Declaration} entry
   */
  resourcesOf(entry) {
    const reached = new Set([entry]);
    for (const { head, rest } of reached) {
      for (const name of head.includes("fn") ? freeNames(rest) : []) {
        const declaration = this.#declarations.get(name);
        if (declaration) reached.add(declaration);
      }
    }
    const isResource = (/** @type {Declaration} */ { head }) =>
      head.includes("var") && head.includes("binding");
    return [...reached].filter(isResource).map((declaration) => this.#resource(declaration));
  }

  /** @param {Declaration} declaration @returns {Resource} */
  #resource({ name, offset, head, rest }) {
    const attribute = (/** @type {string} */ key) => {
      const at = head.findIndex((token, i) => token === key && head[i - 1] === "@");
      return this.#integer(head.slice(at + 2, head.indexOf(")", at)));
    };
    const writable = [...head, ...rest].some((token) => /^(read_)?write$/.test(token));
    return { name, offset, group: attribute("group"), binding: attribute("binding"), writable };
  }

  /**
   * A literal, or a constant that is one.
   * @param {string[]} tokens
   * @returns {number}
   */
  #integer(tokens) {
    const [token, ...more] = tokens.filter((text) => text !== "," && text !== ";");
    if (more.length > 0 || token === undefined) return NaN;
    const rest = this.#declarations.get(token)?.rest;
    return rest
      ? this.#integer(rest.slice(rest.indexOf("=") + 1))
      : Number(token.replace(/[iu]$/, ""));
  }
}
