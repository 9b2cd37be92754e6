"""What generated programs are made of. `$name` stands for one of the rules of that name.

Every program ends quickly and prints the same in any engine. So loops have fixed bounds, only
small indices are stored to, a stored sum has at most one operand that may be a string, and the
bits of a NaN are never read.

In a function, a, b, p and q hold anything, x and y integers, f a number, s a string, c a boolean,
o, r and t objects, and l and u lists. The parameters a, b, o, l and s stray from that later.
"""


def rules(text: str) -> list[str]:
    """One a line, or several with " ¦ " between them."""
    return [rule for line in text.strip().splitlines() for rule in line.strip().split(" ¦ ")]


# Each program prefers some rules of each kind and never uses others, so that some are all
# integers and some all objects. No rule here nests without end.
WORDS = {name: rules(text) for name, text in {
    "small": "0 ¦ 1 ¦ 2 ¦ 3 ¦ 4 ¦ 7 ¦ (-1) ¦ (-5) ¦ 8 ¦ 31 ¦ 32 ¦ 255 ¦ 1000",
    "edge": """2147483647 ¦ (-2147483648) ¦ 2147483648 ¦ 4294967295 ¦ 4294967296 ¦ 1073741824
        9007199254740991 ¦ (-9007199254740992) ¦ 65536 ¦ 46341 ¦ 94906267 ¦ (-0) ¦ (-1)""",
    "fraction": "0.5 ¦ (-0.5) ¦ (-1.25) ¦ 2.5 ¦ NaN ¦ Infinity ¦ (-Infinity) ¦ 1e-7 ¦ 1e21 ¦ (-0)",
    "text": "'a' ¦ 'bcd' ¦ '' ¦ '12' ¦ 'x' ¦ 'é€' ¦ '0' ¦ 'a😀z' ¦ 'length' ¦ '-0'",
    "oddity": "undefined ¦ null ¦ true ¦ false ¦ ({ valueOf: counter }) ¦ [2] ¦ Symbol.iterator",
    "effect": "({ valueOf() { if (counter() % 16 === 15) $change return 2; } })",
    "instance": """shared ¦ plain ¦ new Base(1, 2) ¦ new Derived(3, 0.5) ¦ new Old(2)
        new Older(1, 2) ¦ ({ x: 1, y: 2 }) ¦ ({ y: 3, x: 4 }) ¦ Object.create(plain)
        new Proxy(plain, traps) ¦ new Proxy(shared, traps) ¦ new Proxy(plain, noTraps)""",
    "iterable": """steps($integer, $variable) ¦ steps(0, 1) ¦ items($list) ¦ new Cursor($list)
        countdown($integer & 3) ¦ Object.assign(steps(y, x), { z: 1 })""",
    "stranger": """Old ¦ ints ¦ 5 ¦ 'text' ¦ null ¦ new Proxy(plain, {}) ¦ Object.freeze({ x: 1 })
        ({ get x() { return ++state; }, set y(v) { scale = 5; } }) ¦ Object.create(null)""",
    "array": """ints ¦ floats ¦ holey ¦ mixed ¦ ints ¦ bytes ¦ shorts ¦ unsigned ¦ clamped
        singles ¦ doubles ¦ words""",
    "arraylike": "'abc' ¦ [] ¦ ({ length: 2, 0: 1 }) ¦ (function () { return arguments; })(1, 2)",
    "class": "Base ¦ Derived ¦ Old ¦ Older",
    "key": "x ¦ y ¦ x ¦ y ¦ z ¦ g",
    "object": "o ¦ o ¦ r ¦ t ¦ shared ¦ plain",
    "list": "l ¦ l ¦ u ¦ $array",
    "variable": "a ¦ b ¦ p ¦ q ¦ p ¦ q ¦ state",
    "integer": "x ¦ y",
    "slot": "$i ¦ $i ¦ $i - 1 ¦ $integer & 3 ¦ $integer & 7 ¦ 0 ¦ 1",
    "index": "$slot ¦ $slot ¦ $i + 1 ¦ $integer ¦ $variable ¦ $list.length - 1 ¦ $integer % 4",
    # Loops that are short and call nothing, and so get a copy without checks.
    "sweep": """let k = 0; k < l.length; k++ ¦ let k = 1, end = $integer & 7; k <= end; k++
        let k = l.length - 1; k >= 0; k-- ¦ let k = 0; k < 9; k += 2 ¦ let k = 0; k < 6; k++""",
    "element": "$list[k] ¦ l[k] ¦ l[k] ¦ l[k & 3] ¦ $list[k + 1 & 7] ¦ $list[k - 1] ¦ l[5 - k]",
    "kernel": """x += +$element; ¦ x = x + $element | 0; ¦ f += $element * 0.5; ¦ l[k & 7] = k;
        if ($element > $small) y++; ¦ if ($element === $small) break; ¦ $list[k & 7] = f;
        l[k & 7] = $element * $small; ¦ $list[k & 7] = $element - $edge; ¦ y ^= $element;""",
    "bitwise": "& ¦ | ¦ ^ ¦ << ¦ >> ¦ >>>",
    "arithmetic": "- ¦ * ¦ / ¦ %",
    "relation": "< ¦ <= ¦ > ¦ >= ¦ == ¦ != ¦ === ¦ !==",
    "rounding": "floor ¦ ceil ¦ round ¦ trunc ¦ abs ¦ sign ¦ sqrt ¦ fround ¦ clz32",
    "width": "Int8 ¦ Uint8 ¦ Int16 ¦ Uint16 ¦ Int32 ¦ Uint32",
    "type": "'number' ¦ 'string' ¦ 'object' ¦ 'undefined' ¦ 'boolean' ¦ 'function'",
    "change": """try { $mutation; } catch {}""",
    "mutation": """
        Base.prototype.m = function (v) { return v * 2; } ¦ Old.prototype.x = 'changed'
        Old.limit = 4.5 ¦ Old.prototype = { m() { return 9; }, x: 0 } ¦ Base.prototype.z = 8
        delete Base.prototype.g ¦ delete Derived.prototype.m ¦ delete plain.x ¦ delete shared.x
        Object.defineProperty(Base.prototype, 'x', { get: counter, set(v) { state = v; } })
        Object.defineProperty(Old.prototype, 'y', { value: 1, writable: false })
        Object.defineProperty(plain, 'y', { get() { helper = (v) => v * 2; return 2; } })
        Object.defineProperty(Base, Symbol.hasInstance, { value: (v) => v === plain })
        Object.setPrototypeOf(Derived.prototype, Old.prototype)
        Object.setPrototypeOf(Derived, Old)
        Object.setPrototypeOf(shared, new Proxy(plain, {})) ¦ Object.setPrototypeOf(holey, floats)
        Object.freeze(shared) ¦ Object.freeze($array) ¦ Object.preventExtensions(plain)
        Object.seal(ints) ¦ Object.defineProperty(ints, 'length', { writable: false })
        Object.defineProperty(floats, 1, { get: counter }) ¦ shared.m = plain.m ¦ plain.m = 1
        ints[2] = 0.5 ¦ ints.length = 2 ¦ floats[1] = 'text' ¦ delete ints[1] ¦ floats.length = 0
        buffer.resize(8) ¦ buffer.resize(32) ¦ buffer.transfer() ¦ bytes.buffer.transfer()
        Object.defineProperty(bytes, 'length', { value: 2 }) ¦ map.get = () => 7 ¦ map.clear()
        helper = (v) => [v] ¦ helper = Math.abs ¦ late = 5 ¦ state = 'text' ¦ scale = $fraction
        traps.get = () => 3 ¦ traps.set = () => false ¦ delete traps.has ¦ noTraps.get = counter
        steps.prototype.next = () => ({ done: true }) ¦ items.prototype = steps.prototype
        Cursor.prototype.next = () => 1 ¦ Cursor.prototype.return = () => log('other')
        scale = $edge ¦ $intrinsic""",
}.items()}

# Changes to builtins, by a pattern for the code that would notice them.
INTRINSIC_CHANGES = {pattern: rules(text) for pattern, text in {
    r"": "Object.prototype[3] = 6 ¦ Array.prototype[1] = 'inherited' ¦ Array.prototype[-1] = 9",
    r"\.z\b": """Object.prototype.z = 11 ¦ Number.prototype.z = 2
        Object.defineProperty(Object.prototype, 'z', { get() { return 4; }, set(v) {} })""",
    r"\.(push|pop)\(": """Array.prototype.push = () => 3 ¦ Array.prototype.pop = () => 1
        Object.defineProperty(Array.prototype, 2, { get() { return 4; }, set(v) {} })""",
    r" of |\.\.\.|\[[px], [qy]\] =": """
        Array.prototype[Symbol.iterator] = function* () { yield 5; yield 6; }
        Object.getPrototypeOf([].values()).next = () => ({ done: true })
        Object.getPrototypeOf([].values()).return = () => null
        String.prototype[Symbol.iterator] = () => ['k'].values()""",
    r"Math|isNaN": """Math.$rounding = (v) => v ¦ Math.max = Math.min ¦ isNaN = () => 3
        Math = { __proto__: Math, imul: isNaN, floor: Math.ceil }""",
    r"\bs[.[]": "String.prototype[5] = 'q' ¦ String.prototype.charCodeAt = () => 0.5",
    r"map\.": "Map.prototype.get = () => 'got' ¦ Map.prototype.set = () => 0",
    r"\.(call|apply)\(": "Function.prototype.call = () => 2 ¦ Function.prototype.apply = () => 3",
}.items()}

# What an expression or a statement is once it may nest no further.
LEAVES = {name: rules(text) for name, text in {
    "int": "x ¦ y ¦ x ¦ y ¦ $i ¦ $i ¦ $small ¦ $small ¦ $edge ¦ $list.length ¦ s.length",
    "number": "f ¦ f ¦ x ¦ y ¦ $small ¦ $fraction ¦ $edge ¦ (+$variable) ¦ scale",
    "any": """$variable ¦ $variable ¦ $variable ¦ x ¦ f ¦ $small ¦ $object.$key ¦ $object.$key
        $list[$index] ¦ $list[$index] ¦ Old.limit ¦ late ¦ scale ¦ c ¦ $text ¦ undefined""",
    "string": "s ¦ s ¦ $text",
    "test": "c ¦ ($integer $relation $small) ¦ ($variable $relation $variable) ¦ ($i & 1)",
    "fresh": "({ x: $any, y: $any })",
    "statement": "$simple",
}.items()}

EXPRESSIONS = {name: rules(text) for name, text in {
    "int": """
        ($int + $int) ¦ ($int - $int) ¦ ($int * $int) ¦ ($int + $small) ¦ ($int * $small)
        ($int $bitwise $int) ¦ ($int $bitwise $small) ¦ ($any $bitwise $any) ¦ ($number | 0)
        ($int % $small) ¦ ($int % $int) ¦ (($int / $small) | 0) ¦ Math.floor($int / $int)
        ($int >>> 0) ¦ (($int + $int) | 0) ¦ (-$int) ¦ (~$any) ¦ ($test ? $int : $int) ¦ (+$test)
        Math.imul($int, $any) ¦ Math.abs($int) ¦ Math.min($int, $int) ¦ Math.max($int, $small)
        (($int << 5) | ($int >>> 27)) ¦ ($int * $edge % 1000003) ¦ ($integer++) ¦ (--$integer)
        $string.charCodeAt($index) ¦ $string.length ¦ $string.indexOf($text) ¦ counter()
        view.get$width($slot, $test) ¦ map.size ¦ $list.indexOf($any)
        Number(BigInt.asIntN(40, BigInt($int | 0) * 1000003n))""",
    "number": """
        $int ¦ $int ¦ ($number + $number) ¦ ($number $arithmetic $number) ¦ (-$number)
        ($any $arithmetic $any) ¦ ($any - $any) ¦ (($any + $any) * 1) ¦ (+$any) ¦ ($int / $small)
        Math.$rounding($number) ¦ Math.$rounding($any) ¦ Math.min($number, $any) ¦ (1 / $int)
        Math.max($number, $number, $int) ¦ ($test ? $number : $int) ¦ Number($any) ¦ ($int ** 1)
        view.getFloat64($slot) ¦ view.getFloat32($slot, true) ¦ parseInt($string)""",
    "any": """
        $int ¦ $int ¦ $number ¦ $number ¦ $test ¦ $string ¦ $call ¦ $call ¦ ($any + $int)
        ($number + $any) ¦ ($test ? $any : $any) ¦ ($any && $any) ¦ ($any || $any)
        ($any ?? $any) ¦ $list[$int] ¦ $list[$index] ¦ $object.$key ¦ $object[$string]
        $fresh.$key ¦ $object.m($any) ¦ $object?.m?.($any) ¦ plain.m.call($object, $any)
        helper($any) ¦ swap($object, $object) ¦ ($variable = $any) ¦ ($variable++)
        ($object.$key = $any) ¦ ($object.$key--) ¦ ($list[$slot] -= $int) ¦ [$any, $any][$index]
        map.get($any) ¦ $list.at($index) ¦ s[$index] ¦ s.codePointAt($index) ¦ (() => $any)()
        apply((v) => (p = v, $any), $any) ¦ sum($any, $any) ¦ sum.apply(null, [$any, $int])
        sum(...$list) ¦ ((...rest) => rest[$index])($any, $any) ¦ ((v = $any) => v)($any)
        (function (v) { v = $int; return arguments[$slot]; })($any, $any)
        (function () { return sum.apply(this, arguments); })($any, $any)
        [$any, $any].map((v) => v - $int)[1] ¦ $list.reduce((m, v) => m - v, $number)
        ((...rest) => sum($any, ...rest))($any, $any) ¦ [$any, ...$list, ...[$any]][$index]
        ({ z: $any, ...$fresh, ...($test && { x: $any }) }).$key
        Math.max(...u) ¦ ({ ...$object }).$key ¦ new Array($integer & 3)[$slot] ¦ this?.x""",
    "string": """
        (s + $int) ¦ `${$number}` ¦ `<${$int}${$test}>` ¦ String($int) ¦ (typeof $any)
        $string.charAt($index) ¦ $string.slice($index) ¦ String.fromCharCode($int)
        $string.substring($slot, $index) ¦ ($test ? $string : $text)""",
    "test": """
        (s[$index] $relation $text) ¦ 'ab1'.includes(s[$index])
        ($int $relation $int) ¦ ($int $relation $small) ¦ ($int $relation $edge) ¦ (!$test)
        ($number $relation $number) ¦ ($any $relation $any) ¦ ($string $relation $string)
        ($test && $test) ¦ ($test || $test) ¦ (!$any) ¦ (!!$number) ¦ ($any == null)
        ($any === undefined) ¦ ($list[$index] === undefined) ¦ (typeof $any === $type)
        ($object instanceof $class) ¦ ($fresh instanceof $class) ¦ ($object === $object)
        ('$key' in $object) ¦ (($index) in $list) ¦ Number.isInteger($any) ¦ isNaN($any)
        Object.is($number, $int) ¦ set.has($any) ¦ Array.isArray($list) ¦ /[1a]/.test($string)
        ($integer >= 0 && $integer < $list.length)""",
    "fresh": """
        ({ ...$object, x: $any }) ¦ ({ y: $any, ...$fresh }) ¦ Object.freeze({ x: $any, y: $any })
        ({ x: $any, y: $any }) ¦ ({ y: $int, x: $number }) ¦ new $class($any, $any)
        new Base($int, $int) ¦ ($test ? $fresh : $object) ¦ ({ x: $int, y: $int, z: t })""",
}.items()}

STATEMENTS = {name: rules(text) for name, text in {
    "simple": """
        $integer = $int; ¦ $integer = $int; ¦ $integer += $int; ¦ $integer $bitwise= $int;
        f = $number; ¦ f += $number; ¦ $variable = $any; ¦ $variable = $any; ¦ c = $test;
        $variable $arithmetic= $any; ¦ $variable++; ¦ $variable ??= $any; ¦ s = $string;
        $object.$key = $any; ¦ $object.$key += $int; ¦ $object[$text] = $int & 7;
        $list[$slot] = $any; ¦ $list[$slot] = $int; ¦ $list[$slot] = $number; ¦ $list[$slot]++;
        t = $fresh; ¦ r = $fresh; ¦ r = $object; ¦ u = [$any, $any]; ¦ u = [$int, $int, $int];
        u = $list; ¦ log($any); ¦ if ($test) $leave; ¦ if ($test) $leave; ¦ if ($test) log($any);
        if (u.length < 8) u.push($any); ¦ if (ints.length < 8) ints.push($int); else ints.pop();
        [p, ...u] = $iterable; ¦ { const g = steps(x, p); g.next(); q = g.next($any).value; }
        p = u.pop(); ¦ [p, q] = $list; ¦ [x, y] = [y, $int]; ¦ ({ x: p, y: q = 1 } = $object);
        map.set($int & 7, $any); ¦ set.add($int % 3); ¦ map.delete($integer & 7);
        view.set$width($slot, $any, $test); ¦ delete t.$key; ¦ if ($test) throw $any;
        if (counter() % 32 === 31) $change""",
    "statement": """
        $simple ¦ $simple ¦ $simple ¦ $simple ¦ $simple ¦ $simple ¦ $loop ¦ $loop ¦ $loop
        for ($sweep) { $kernel } ¦ for ($sweep) { $kernel $kernel }
        if ($test) { $block } ¦ if ($test) { $block } else { $block }
        if ($test) { c = true; $simple } else { c = $test; } if (c) { $block }
        try { $block } catch (e) { q = e?.name ?? e; $simple } ¦ try { $block } finally { $simple }
        switch ($int & 3) { case 0: $simple case 1: $simple break; case 2: $block default: y++; }
        switch ($any) { case 1: $simple break; case 'a': case undefined: $simple }
        { let k = $int; const next = () => k++; $simple x = next() + next(); $block y = k; }
        p = (() => { $function return $any; })();
        for (q of (function* () { yield $any; $function yield $any; })()) { $simple }
        (async () => $any)().then(log, () => log('rejected'));
        (async () => { log(await $any); $function })().catch(() => log('rejected'));""",
    # `$v` is the loop's own variable. In a $body it is one of the small integers that $i gives.
    "loop": """
        for (let $v = 0; $v < 4; $v++) { $body } ¦ for (let $v = 0; $v < l.length; $v++) { $body }
        for (let $v = $integer & 3; $v <= l.length; $v += 2) { $body }
        for (let $v = l.length - 1; $v >= 0; $v--) { $body }
        for (let $v = 0, end = $int & 7; $v < end; $v++) { $body }
        for (let $v = -2; $v !== 3; ++$v) { $body }
        { let $v = $int & 3; do { $body } while ($v-- > 0); }
        for (let $v = 2147483645; $v < 2147483649; $v++) { x = $v; $round }
        for (let $v = -2147483646; $v >= -2147483649; $v--) { y = $v; $round }
        for (let $v = 1; $v < 1e17; $v *= 4099) { y = $v; $round }
        for (let $v = 0; $v < 1; $v += 0.25) { f = $v; $round }
        for (let $v = $int >>> 0; $v > 0; $v >>>= 8) { x = $v; $round }
        for (const $v of $list) { p = $v; $round } ¦ for (const $v of 'a😀') { s = $v; $round }
        for (const $v in { ...$object }) { q = $v; $round } ¦ for (q in ints) { log(q); }
        for (const $v of $iterable) { p = $v; $round } ¦ for (q of $iterable) { log(q); $simple }
        { const $v = items($list); for (p of $v) { $round } log($v.next().done); }
        for (const $v in u) { q = u[$v]; $round }
        for (const [$v, value] of new Map(map)) { p = value; $round }""",
}.items()}
