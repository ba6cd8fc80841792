//! Writes C that calls a function with good arguments, and with each of them spoiled in each way that its type allows.

use std::fmt::Write;

use super::declarations::{Function, Header, Type, Variable};

const SAMPLES: &str = include_str!("../../native/faults/samples.h");

/// One spoiled argument.
pub struct Case {
    /// The parameter, and after a dot the field.
    pub subject: String,
    pub fault: &'static str,
    /// False for what only some functions refuse, such as a count of 0.
    pub must_fail: bool,
    code: String,
}

/// The calls of one function.
pub struct Calls<'a> {
    header: &'a Header,
    pub function: &'a Function,
    /// The first has good arguments.
    pub cases: Vec<Case>,
    setup: String,
    cleanup: String,
}

fn sample(name: String) -> Option<String> {
    [' ', '('].iter().any(|end| SAMPLES.contains(&format!("#define {name}{end}"))).then_some(name)
}

impl<'a> Calls<'a> {
    pub fn new(header: &'a Header, function: &'a Function) -> Self {
        let mut calls = Self { header, function, cases: Vec::new(), setup: String::new(), cleanup: String::new() };
        calls.case("", "good arguments", false, String::new());
        function.parameters.iter().for_each(|parameter| calls.parameter(parameter));
        if function.name.ends_with("_init") {
            calls.case("size", "a pointer's", true, "_size = sizeof(void *)".to_owned());
        }
        calls
    }

    fn case(&mut self, subject: &str, fault: &'static str, must_fail: bool, code: String) {
        self.cases.push(Case { subject: subject.to_owned(), fault, must_fail, code });
    }

    fn good(&self, Variable { name, base, .. }: &Variable) -> Option<String> {
        let keys = [format!("{}__{name}", self.function.name), base.clone(), name.clone()];
        keys.into_iter().find_map(|key| sample(format!("GOOD_{key}")))
    }

    fn of_world(&self, base: &str) -> String {
        sample(format!("GOOD_{base}")).unwrap_or_else(|| {
            panic!("{} takes a {base}: add one to world.h, and GOOD_{base} to samples.h", self.function.name)
        })
    }

    fn another(&self, base: &str, is_kind: fn(&Type) -> bool) -> String {
        let others = self.header.types.iter().filter(|(name, kind)| *name != base && is_kind(kind));
        others.filter_map(|(name, _)| sample(format!("GOOD_{name}"))).next().unwrap()
    }

    fn parameter(&mut self, parameter: &Variable) {
        let (header, function, Variable { name, base, stars, is_const, .. }) = (self.header, self.function, parameter);
        let (place, kind) = (format!("_{name}"), header.types.get(base));
        let may_be_null = function.allows_null(name) || name == "user";
        let value = if *stars == 0 {
            self.spoil(name, &place, base, true);
            self.good(parameter).unwrap_or_else(|| match kind {
                Some(Type::Id) => self.of_world(base),
                _ => if base == "float" { "1" } else { "0" }.to_owned(),
            })
        } else {
            self.case(name, "null", !may_be_null, format!("{place} = NULL"));
            if header.is_object(parameter) {
                let other = self.another(base, |kind| matches!(kind, Type::Object));
                self.case(name, "wrong kind", true, format!("{place} = (void *){other}"));
                self.good(parameter).unwrap_or_else(|| self.of_world(base))
            } else if let Some(pointer) = sample(format!("AT_{}__{name}", function.name)) {
                pointer
            } else if base == "char" && *stars == 1 && *is_const {
                self.case(name, "not UTF-8", true, format!("{place} = \"\\xff\""));
                self.good(parameter).unwrap_or_else(|| "\"text\"".to_owned())
            } else if let Some(Type::Struct(fields)) = kind.filter(|_| *stars == 1) {
                return self.structs(parameter, fields);
            } else if base == "void" {
                "room(64, 0)".to_owned()
            } else if *is_const && *stars == 1 {
                self.array(parameter)
            } else {
                if let Some(destroy) = header.companion(base, "_destroy").filter(|_| *stars == 2) {
                    writeln!(self.cleanup, "if (!status) {destroy}(*{place});").unwrap();
                }
                format!("room({}, 0xa5)", if name.contains("pixels") { "SIZE * SIZE * 16" } else { "128" })
            }
        };
        let constant = if *is_const && (*stars == 2 || base == "char") { "const " } else { "" };
        writeln!(self.setup, "{constant}{base} {}{place} = {value};", "*".repeat(*stars)).unwrap();
    }

    /// Two entries, of which the last is spoiled, show whether a call takes all or none.
    fn copies(&self, name: &str) -> usize {
        1 + usize::from(name.ends_with('s') && self.function.takes(|it| it.name == "count"))
    }

    fn array(&mut self, parameter @ Variable { name, base, .. }: &Variable) -> String {
        let entries = self.good(parameter).unwrap_or_else(|| if base == "float" { "IDENTITY" } else { "0" }.to_owned());
        let entries = vec![entries; self.copies(name)].join(", ");
        self.spoil(name, &format!("_{name}[LENGTH((({base}[]){{{entries}}})) - 1]"), base, true);
        if base == "float" {
            self.case(name, "NaN", true, format!("_{name}[0] = NAN"));
        }
        format!("ARRAY({base}, {entries})")
    }

    fn structs(&mut self, Variable { name, base, is_const, .. }: &Variable, fields: &[Variable]) {
        let (place, copies) = (format!("_{name}"), self.copies(name));
        // Room for as many as a sample's count may say.
        writeln!(self.setup, "{base} *{place} = room(3 * sizeof({base}), 0);").unwrap();
        if let Some(init) = self.header.companion(base, "_init").filter(|init| *init != self.function.name) {
            for entry in (0..copies).map(|index| format!("{place} + {index}")) {
                writeln!(self.setup, "OK({init}({entry}, sizeof({base})));").unwrap();
            }
            // Of results, only the first has to be initialised.
            let size = format!("{place}[{}].size", if *is_const { copies - 1 } else { 0 });
            for (fault, value) in [("0", "0"), ("odd", "13"), ("a pointer's", "8"), ("too large", "UINT32_MAX")] {
                self.case(&format!("{name}.size"), fault, true, format!("{size} = {value}"));
            }
        }
        if *is_const {
            if let Some(adjust) = sample(format!("ADJUST_{base}")) {
                (0..copies).for_each(|index| writeln!(self.setup, "{adjust}({place} + {index});").unwrap());
            }
            self.fields(name, &format!("{place}[{}]", copies - 1), fields);
        }
    }

    fn fields(&mut self, subject: &str, place: &str, fields: &[Variable]) {
        for Variable { name, base, stars, length, .. } in fields {
            let (subject, place) = (format!("{subject}.{name}"), format!("{place}.{name}"));
            match (self.header.types.get(base), stars, base.as_str()) {
                _ if name == "size" => {}
                _ if name.starts_with("reserved") => {
                    self.case(&subject, "not zero", true, format!("((uint8_t *)&{place})[sizeof {place} - 1] = 1"));
                }
                (Some(Type::Struct(inner)), 0, _) => self.fields(&subject, &place, inner),
                (_, 0, _) => {
                    let last = length.map_or(String::new(), |length| format!("[{}]", length - 1));
                    self.spoil(&subject, &format!("{place}{last}"), base, false);
                }
                (_, _, "char") => self.case(&subject, "not UTF-8", true, format!("{place} = \"\\xff\"")),
                (_, _, base) => {
                    self.case(&subject, "null", false, format!("{place} = NULL"));
                    if let Some((fault, value)) = [
                        ("float", ("NaN", "NAN")),
                        ("uint32_t", ("too large", "-1")),
                        ("FraStageInput", ("too large", "9999")),
                    ]
                    .into_iter()
                    .find_map(|(wanted, spoiled)| (base == wanted).then_some(spoiled))
                    {
                        self.case(&subject, fault, true, format!("if ({place}) *({base} *){place} = {value}"));
                    }
                }
            }
        }
    }

    /// Adds the cases of one number, enum, bool or id.
    fn spoil(&mut self, subject: &str, place: &str, base: &str, is_parameter: bool) {
        let values = match (self.header.types.get(base), base) {
            (Some(Type::Id), _) => {
                let (good, other_kind) = (self.of_world(base), self.another(base, |kind| matches!(kind, Type::Id)));
                for (fault, world) in [("stale", "stale"), ("another owner's", "other")] {
                    self.case(subject, fault, true, format!("{{ World *w = &{world}; {place} = {good}; }}"));
                }
                self.case(subject, "wrong kind", true, format!("{place} = {other_kind}"));
                vec![("made up", true, "UINT64_MAX"), ("0", is_parameter, "0")]
            }
            (Some(Type::Enum), _) => vec![("too large", true, "9999")],
            (_, "bool") => {
                return self.case(subject, "neither true nor false", true, format!("memset(&{place}, 2, 1)"));
            }
            (_, "float") => vec![("NaN", true, "NAN"), ("infinite", true, "INFINITY")],
            (_, "int32_t") => vec![("too large", true, "INT32_MAX"), ("too small", true, "INT32_MIN")],
            (_, "uint16_t") => vec![("too large", true, "-1")],
            (_, "uint32_t" | "size_t")
                if ["count", "size", "width", "height"].iter().any(|it| subject.ends_with(it)) =>
            {
                vec![("too large", true, "-1"), ("0", false, "0")]
            }
            (_, "uint32_t" | "size_t") => vec![("too large", true, "-1")],
            // Any value of these may be meant.
            (Some(Type::Callback), _) | (_, "uint8_t" | "uint64_t") => Vec::new(),
            _ => panic!("{}: say in cases.rs how to spoil {subject}, a {base}", self.function.name),
        };
        for (fault, must_fail, value) in values {
            self.case(subject, fault, must_fail, format!("{place} = {value}"));
        }
    }

    /// The definitions that `entry` refers to.
    pub fn source(&self) -> String {
        let Self { function: Function { name, result, parameters, .. }, setup, cleanup, .. } = self;
        let cases: String =
            self.cases.iter().enumerate().map(|(at, case)| format!("case {at}: {}; break;\n", case.code)).collect();
        let call =
            format!("{name}({})", parameters.iter().map(|it| format!("_{}", it.name)).collect::<Vec<_>>().join(", "));
        let outcome = if result == "FraStatus" { call } else { format!("({call}, which ? NO_STATUS : 0)") };
        let forget = match parameters.first().filter(|_| name.ends_with("_destroy")) {
            Some(object) => format!("if (!which) {} = NULL;", self.of_world(&object.base)),
            None => String::new(),
        };
        // An init function's size is that of its struct.
        let size =
            if name.ends_with("_init") { format!("_size = sizeof *_{};", parameters[0].name) } else { String::new() };
        let before = sample(format!("BEFORE_{name}")).unwrap_or_default();
        format!(
            "static FraStatus call_{name}(int which) {{\n{setup}{size}\nswitch (which) {{\n{cases}}}\n\
             remember_arguments();\nFraStatus status = {outcome};\n{cleanup}{forget}\nreturn status;\n}}\n\
             void before_{name}(void) {{ {before}; }}\n"
        )
    }

    /// Its `Function` of `bad_arguments.h`.
    pub fn entry(&self) -> String {
        let (function @ Function { name, parameters, .. }, header) = (self.function, self.header);
        let before = sample(format!("BEFORE_{name}")).map_or("NULL".to_owned(), |_| format!("before_{name}"));
        let takes_object = function.takes(|it| header.is_object(it));
        // What an engine holds changes as the GPU gets on.
        let is_getter =
            name.contains("_get") && takes_object && parameters[0].is_const && name != "fra_engine_get_info";
        let changes_object = takes_object && !is_getter;
        let takes_window = function.takes(|it| it.base == "FraWindow" && it.stars == 1);
        let cases = self.cases.len();
        format!("{{call_{name}, {cases}, {before}, {takes_object}, {changes_object}, {takes_window}, {is_getter}}},\n")
    }
}
