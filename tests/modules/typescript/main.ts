// Each form of type syntax, and the places where erasing could change the meaning.
import { stripTypeScriptTypes } from "node:module";
import { type Shape, area, type Unit as Measure } from "./shapes.mts";
import type Absent from "./absent.ts";
import legacy from "./legacy.cts";
export type { Absent };
export type * from "./absent.ts";

interface Box<in out T extends { size?: number } = {}> extends Iterable<T>, Shape {
  get(key: `item-${number}`): T;
}
type Unwrap<T> = T extends Promise<infer U extends string> ? U : T extends [first: 1, ...rest: 2[]] ? -1 : never;
type Make = abstract new (...parts: readonly unknown[]) => { [K in keyof Box<{}>]-?: typeof import("./absent.ts") }; type Same<A, B> = A extends <V>() => V extends B ? 1 : 2 ? true : false;
declare const ambient: unique symbol;
declare global {
  enum Hidden { A }
}
namespace Types.Only {
  export type Id = string;
}

function pick(value: string): string;
function pick<const T,>(this: void, value: T, fallback?: T): T;
function pick(this: void, value: unknown, fallback: unknown = "none"): unknown {
  return value ?? fallback;
}
const isText = (value: unknown): value is string => typeof value === "string";
function check(value: unknown): asserts value {}
const identity = async <
  T,
>(value: T): Promise<
  T
> => value;

abstract class Base<T> implements Shape {
  abstract sides: number;
  declare unit: Measure;
  [key: string]: unknown;
  protected static readonly made: number[] = [];
  private label?: string = "base"
  public ["computed"]!: T
  get: number
  size(): number { return 1; }
  abstract grow(): void;
  readonly?: boolean;
}
class Square extends Base<Map<string, Set<number>>> {
  sides = 4;
  constructor();
  constructor(scale?: number) { super(); }
  override grow<T>(): void {}
}

let late!: number
late = 3 as const
const [a, b, c] = [1, 2, 3] satisfies number[];
const list: Array<Array<number>>= [[late]];
const loose = list as unknown as number[][]
;[late] = list[0]!;
const compare = [a < b, b > c, a < (b + 1), c > (a), a as number < b];
const choose = a ? (b) : c => c;
const typedChoice = a ? (x: number): number => x : null;
const instantiated = pick<string>;
let ended = pick as Function
(console.log)("not a call of pick");
for (const item of [] as string[]) check(item);

console.log(area({ sides: 2 }), legacy, pick<null>(null), isText("é"), await identity<number>(5));
console.log(Object.keys(new Square()), new Square().size?.<never>(), loose, compare, choose, typedChoice!(7));
console.log(instantiated.length, ended === pick, `${late as number}`, /<T>/.test("<T>"), isText.toString());
try {
  const wide: "𝒳é" = undefined!; (wide as any).x;
} catch (error: any) {
  console.log(error.stack.match(/main\.ts:\d+:\d+/)[0]);
}
for (const text of ["enum E { A }", "class A { constructor(private a) {} }", "namespace N { let a }", "<T>a", "import a = require('a')", "export = 1", "let a: = 1"]) {
  try {
    stripTypeScriptTypes(text);
  } catch (error) {
    console.log(text, "=>", (error as { code: string }).code);
  }
}
