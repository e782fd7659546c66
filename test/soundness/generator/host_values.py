"""Host code that gives a variable one value in plain sight, and another out of it."""

from .draft import MAIN, OTHER, UNPARSED, Kernel, braced
from .grids import cover
from .indices import define, global_index, guarded
from .stride import loop


def route(statements, read="value", before="", elsewhere=None):
    """After the statements, `read` is NEW, though it was OLD.

    `before` precedes the host's functions, and `elsewhere` has lines for other files.
    """
    return statements, read, {MAIN: before} | (elsewhere or {})


LOCAL = "int value = OLD; "
PAIR = "struct Pair { int one, two; };"
SETTER = "struct Setter { Setter(int &place, int to) { place = to; } };"
LATER = "struct Later { int &place, to; ~Later() { place = to; } };"
SET_GLOBAL = "void set(int to) { value = to; }"

OBJECTS = {
    "constructor": route(LOCAL + "Setter setter(value, NEW);", before=SETTER),
    "temporary": route(LOCAL + "Setter{value, NEW};", before=SETTER),
    "new": route(LOCAL + "delete new Setter(value, NEW);", before=SETTER),
    "member initialiser": route(
        LOCAL + "Copy copy(&value, NEW);",
        before="struct Copy { int held; Copy(int *p, int to) : held(*p = to) {} };",
    ),
    "base keeps this": route(
        "Option option(OLD); latest->set(NEW);",
        "option.value",
        "struct Base *latest;\n"
        "struct Base { Base() { latest = this; } virtual void set(int) = 0; };\n"
        "struct Option : Base {\n  int value;\n  Option(int v) : value(v) {}\n"
        "  void set(int to) override { value = to; }\n};",
    ),
    "destructor": route(LOCAL + "{ Later later{value, NEW}; }", before=LATER),
    "destructor of a temporary": route(LOCAL + "Later{value, NEW};", before=LATER),
    "destructor of a member": route(
        LOCAL + "{ Outer outer{{value, NEW}}; }",
        before=LATER + "\nstruct Outer { Later inner; };",
    ),
    "destructor restores": route(
        "int value = NEW; { Scoped scoped(value, OLD); }",
        before="struct Scoped {\n  int &place, was;\n"
        "  Scoped(int &p, int to) : place(p), was(p) { place = to; }\n"
        "  ~Scoped() { place = was; }\n};",
    ),
    "assignment operator": route(
        LOCAL + "Proxy proxy{&value}; proxy = NEW;",
        before="struct Proxy { int *place; void operator=(int to) { *place = to; } };",
    ),
    "mutable member": route(
        "const Lazy lazy{OLD}; lazy.refresh(NEW);",
        "lazy.value",
        "struct Lazy { mutable int value; void refresh(int to) const { value = to; } };",
    ),
    "member pointer": route(
        "Pair pair{0, OLD}; int Pair::*field = &Pair::two; pair.*field = NEW;",
        "pair.two",
        PAIR,
    ),
    "union": route("union { int one, two; } u; u.one = OLD; u.two = NEW;", "u.one"),
}
LAMBDAS = {
    "lambda": route(LOCAL + "[&] { value = NEW; }();"),
    "earlier lambda": route(
        "int value; auto set = [&] { value = NEW; }; value = OLD; set();"
    ),
    "capture by another name": route(
        LOCAL + "auto set = [&alias = value, n] { alias = NEW; }; set();"
    ),
    "captured pointer": route(
        LOCAL + "auto set = [p = &value](auto to) { *p = to; }; set(NEW);"
    ),
    "copy in a mutable lambda": route(
        "int value = NEW; [=]() mutable { value = OLD; }();"
    ),
    "lambda as a callback": route(
        "value = OLD; call([](int to) { value = to; }, NEW);",
        before="int value;\nvoid call(void (*)(int), int);",
        elsewhere={UNPARSED: "void call(void (*f)(int), int with) { f(with); }"},
    ),
    "lambda in an algorithm": route(
        "value = OLD; int all[] = {NEW};"
        " std::for_each(all, all + 1, [](int to) { value = to; });",
        before="int value;",
    ),
}
BINDINGS = {
    "binding of a struct": route(
        "Pair pair{0, OLD}; auto &[one, two] = pair; two = NEW;", "pair.two", PAIR
    ),
    "binding of an array": route(
        "int dims[] = {0, OLD}; auto &[one, two] = dims; two = NEW;", "dims[1]"
    ),
    "binding that is read": route(
        "Pair pair{0, OLD}; auto &&[one, two] = pair; pair.two = NEW;", "two", PAIR
    ),
    "binding of a copy": route(
        "Pair pair{0, NEW}; auto [one, two] = pair; two = OLD;", "pair.two", PAIR
    ),
    "binding of references": route(
        LOCAL + "auto [one, two] = std::pair<int &, int>(value, 0); one = NEW;"
    ),
    "range for": route(
        "int dims[] = {0, OLD}; for (int &d : dims) d = NEW;", "dims[1]"
    ),
    "chosen reference": route(LOCAL + "int spare; (n > -9 ? value : spare) = NEW;"),
}
GLOBALS = {
    "global": route("value = OLD; set(NEW);", before=f"int value;\n{SET_GLOBAL}"),
    "global of another file": route(
        "value = OLD; set(NEW);",
        before="extern int value;\nvoid set(int);",
        elsewhere={OTHER: f"int value;\n{SET_GLOBAL}"},
    ),
    "global set by an unparsed file": route(
        "value = OLD; set(NEW);",
        before="int value;\nvoid set(int);",
        elsewhere={UNPARSED: f"extern int value;\n{SET_GLOBAL}"},
    ),
    "global set through a pointer": route(
        "value = OLD; *alias = NEW;", before="static int value, *alias = &value;"
    ),
    "global set by a destructor": route(
        "value = OLD; { Flush flush{NEW}; }",
        before="int value;\nstruct Flush { int to; ~Flush() { value = to; } };",
    ),
    "global set by a default argument": route(
        "value = OLD; wanted = NEW; step();",
        before="int value, wanted;\nvoid step(int = value = wanted) {}",
    ),
    "static member": route(
        "Settings::value = OLD; Settings settings; settings.value = NEW;",
        "Settings::value",
        "struct Settings { static inline int value; };",
    ),
    "static local": route(
        "int &value = setting(); value = OLD; setting() = NEW;",
        before="int &setting() { static int held; return held; }",
    ),
}
LIBRARY = {
    "memcpy": route(LOCAL + "int to = NEW; memcpy(&value, &to, sizeof to);"),
    "memcpy from a first element": route(
        "int dims[] = {0, OLD}, to[] = {0, NEW}; memcpy(&dims[0], to, sizeof to);",
        "dims[1]",
    ),
    "bytes of a global": route(
        "pair = {0, OLD}; int to[] = {0, NEW};"
        " std::copy_n((char *)to, sizeof to, (char *)&pair);",
        "pair.two",
        PAIR + "\nPair pair;",
    ),
    "fread from a first member": route(
        "Pair pair{0, OLD}; int to[] = {0, NEW};"
        ' FILE *file = fmemopen(to, sizeof to, "r");'
        " fread(&pair.one, sizeof to, 1, file); fclose(file);",
        "pair.two",
        PAIR,
    ),
    "std::copy": route(
        "int dims[] = {0, OLD}, to[] = {0, NEW}; std::copy(to, to + 2, &dims[0]);",
        "dims[1]",
    ),
    "std::fill_n": route(
        "int dims[] = {0, OLD}; std::fill_n(&dims[0], 2, NEW);", "dims[1]"
    ),
    "std::reverse": route(
        "int dims[] = {OLD, NEW}; std::reverse(&dims[0], &dims[2]);", "dims[0]"
    ),
    "std::swap": route(LOCAL + "int to = NEW; std::swap(value, to);"),
    "std::exchange": route(LOCAL + "std::exchange(value, NEW);"),
    "sscanf": route(
        LOCAL + 'char text[16]; snprintf(text, 16, "%d", NEW);'
        ' sscanf(text, "%d", &value);'
    ),
    "pointer that a library returns": route(
        LOCAL + "*(int *)memchr(&value, value & 255, 1) = NEW;"
    ),
}


# Ways to get `value`, a pointer into `a`, with no visible relation to it.
VIEWS = {
    "unknown function": route("T *value = (T *)disguised(NEW);"),
    "function of another file": route(
        "T *value = same(NEW);",
        before="T *same(T *);",
        elsewhere={OTHER: "T *same(T *p) { return p; }"},
    ),
    "pointer in a global": route(
        "keep(NEW);",
        before="extern T *value;\nvoid keep(T *);",
        elsewhere={UNPARSED: "T *value;\nvoid keep(T *p) { value = p; }"},
    ),
    "copied pointer": route("T *value, *p = NEW; memcpy(&value, &p, sizeof p);"),
    "pointer set by a lambda": route("T *value = OLD; [&] { value = NEW; }();"),
}


def follow(draft, condition, routes, old, new):
    """Adds a route to the host code, and returns the expression that it changes."""
    statements, read, additions = draft.twin(condition, routes)
    new = new if draft.near_miss else old
    draft.setup.append(statements.replace("OLD", old).replace("NEW", new))
    for file, text in additions.items():
        draft.add(file, text)
    draft.use_int()
    return read


def items(draft, subscript="i"):
    work = guarded(draft, {"i": "n"}, [f"a[{subscript}] += 1;"])
    return [define(draft, "i", global_index(draft)), *work]


def more_rows(draft, condition, routes):
    rows = follow(draft, condition, routes, "1", "3")
    draft.room = "3 * n"
    body = items(draft, "blockIdx.y * n + i")
    return Kernel(body, [cover(draft, "n", 100), rows], [100, 1])


def fewer_blocks(draft, condition, routes):
    count = follow(draft, condition, routes, "n", "n / 3")
    return Kernel(items(draft), [cover(draft, count, 50)], [50])


def higher_bound(draft, condition, routes):
    draft.arguments["n"] = follow(draft, condition, routes, "n", "n + 300")
    draft.pad(300)
    return Kernel(items(draft), [cover(draft, "n", 100)], [100])


def one_thread(draft, condition, routes):
    """Only one thread keeps the order of the lines."""
    threads = follow(draft, condition, routes, "64", "1")
    mark = "" if draft.near_miss else "~"
    work = [*braced("if (i % 37 == 0)", [f'printf("{mark}%d\\n", i);']), "a[i] += 1;"]
    return Kernel(loop(draft, "threadIdx.x", "blockDim.x", work), ["1"], [threads])


COUNTS = (more_rows, more_rows, fewer_blocks, higher_bound)


def any_use(draft, condition, routes, uses=(*COUNTS, one_thread)):
    use = draft.pick(*uses)
    draft.traits.append(f"host value: {use.__name__}")
    return use(draft, condition, routes)


def objects(draft):
    return any_use(draft, 4, OBJECTS)


def lambdas(draft):
    return any_use(draft, 4, LAMBDAS)


def bindings(draft):
    return any_use(draft, 4, BINDINGS)


def global_variables(draft):
    return any_use(draft, 4, GLOBALS)


def library_calls(draft):
    return any_use(draft, 4, LIBRARY)


def setting(draft):
    """A global that this file initialises and reads, and only another one writes."""
    draft.use_int()
    draft.add(MAIN, "int value = 256;", "void set(int);")
    draft.add(draft.pick(OTHER, UNPARSED), "extern int value;", SET_GLOBAL)
    if draft.chance(0.5):
        draft.setup += draft.twin(7, {"threads set elsewhere": ["set(«256|1»);"]})
        draft.pad(1)
        if draft.near_miss:
            draft.overlap("b", "(T *)disguised(a + 1)")
        body = loop(draft, "threadIdx.x", "blockDim.x", ["a[i] += b[i];"])
        return Kernel(body, ["1"], ["value"])
    grows = ["set(n);", "int early = (value + 99) / 100;", "set(«n|n + 300»);"]
    draft.setup += draft.twin(4, {"count grown elsewhere": grows})
    draft.arguments["n"] = "value"
    draft.pad(300)
    return Kernel(items(draft), ["early"], [100])


def columns(draft):
    """Overlapping arrays, with no race: one block's threads keep to their columns."""
    draft.overlap("b", follow(draft, 7, VIEWS, "filled<T>(n)", "a + 64"))
    draft.pad(68)
    body = loop(draft, "threadIdx.x", "blockDim.x", ["a[i] += b[i];"])
    return Kernel(body, ["1"], [64])


TWINS = {
    objects: 4,
    lambdas: 2,
    bindings: 2,
    global_variables: 2,
    library_calls: 3,
    setting: 1,
    columns: 1,
}
