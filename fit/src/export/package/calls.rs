//! The lines of a user's program that call an exported model. Each column's name is turned into an identifier.

use crate::export::ExportOptions;
use crate::export::c::identifier;
use crate::model::{Column, Description, Model};

pub struct Calls<'a> {
    pub model: &'a Description,
    /// What the header's names start with.
    pub name: String,
    /// The identifiers of the inputs, apart from any time. No two are the same.
    pub inputs: Vec<String>,
    /// The column of the time, if the model is a tracker.
    time: Option<&'a Column>,
    pub target: String,
    targets: usize,
    pub real: &'static str,
    pub has_a_unit: bool,
    pub has_error_bars: bool,
}

impl<'a> Calls<'a> {
    pub fn new(all: &'a Model, name: String, options: &ExportOptions, is_f64: bool) -> Self {
        let (model, mut inputs) = (&all.outputs()[0].0, Vec::new());
        // Each identifier follows a prefix such as `read_`, so it may start with a digit or be a keyword.
        let word = |text: &str| {
            identifier(&format!("x {text}"))
                .to_lowercase()
                .strip_prefix("x_")
                .unwrap_or("value")
                .to_owned()
        };
        for input in model.inputs.iter().filter(|input| !input.is_time()) {
            let mut own = word(&input.in_words());
            while inputs.contains(&own) {
                own += "_2";
            }
            inputs.push(own);
        }
        let time = model.inputs.first().filter(|input| input.is_time());
        Self {
            model,
            name,
            inputs,
            time,
            target: word(&model.target.in_words()),
            targets: all.outputs().len(),
            real: if is_f64 { "double" } else { "float" },
            has_a_unit: options.learnable || time.is_some(),
            has_error_bars: !options.mean_only,
        }
    }

    /// Returns the C statement that gathers the inputs in an array. `read` turns an input's name into the expression
    /// that reads it. The result is empty if there are no inputs.
    pub fn gather(&self, read: impl Fn(&str) -> String) -> String {
        let values = Vec::from_iter(self.inputs.iter().map(|input| read(input))).join(", ");
        if values.is_empty() {
            String::new()
        } else {
            format!("const {} inputs[] = {{{values}}};\n", self.real)
        }
    }

    /// Returns a C call of this `verb`. The call passes `unit` if the export has a unit, and `now()` if it is a
    /// tracker.
    pub fn call(&self, verb: &str, unit: &str, last: Option<&str>) -> String {
        let arguments = [
            self.has_a_unit.then_some(unit),
            self.time.and(Some("now()")),
            self.inputs.first().and(Some("inputs")),
            last,
        ];
        let owner = if self.has_a_unit { "_unit" } else { "" };
        format!(
            "{}{owner}_{verb}({})",
            self.name,
            Vec::from_iter(arguments.into_iter().flatten()).join(", ")
        )
    }

    /// For a tracker, returns a function `now` that counts the tracker's ticks from Arduino's or ESPHome's clock.
    pub fn clock(&self, namespace: &str) -> String {
        let Some(time) = self.time else { return String::new() };
        let (tick, remark) = match time.seconds_in_a_tick() {
            Some(seconds) => (seconds, ""),
            None => (time.scale, " // if the log counted seconds. Correct it if not"),
        };
        let (clock, per_second) = if tick < 1e-3 { ("micros", 1e6) } else { ("millis", 1e3) };
        let per_tick = (tick * per_second).round().clamp(1.0, u32::MAX.into());
        format!(
            "// The time in the tracker's ticks.
inline uint32_t now() {{
  const uint32_t {clock}_in_a_tick = {per_tick};{remark}
  static uint32_t counted, ticks;
  const uint32_t more = (uint32_t)({namespace}{clock}() - counted) / {clock}_in_a_tick;
  counted += more * {clock}_in_a_tick;
  return ticks += more;
}}

"
        )
    }

    fn about_the_time(&self) -> String {
        let remark =
            |time: &Column| format!("// now() is your clock, in {}.\n", time.ticks_in_words());
        self.time.map(remark).unwrap_or_default()
    }

    pub fn in_c(&self, header: &str) -> String {
        let Self { name, target, real, targets, .. } = self;
        let (verb, result) = if self.has_error_bars {
            ("predict", format!("{name}_prediction"))
        } else {
            ("predict_mean", real.to_string())
        };
        let mut lines = format!("#include {header}\n\n");
        if self.has_a_unit {
            lines += &format!("{name}_unit unit;\n{name}_unit_init(&unit); // once\n\n");
        }
        lines += &self.about_the_time();
        lines += &self.gather(|input| format!("read_{input}()"));
        if self.has_a_unit {
            lines += &format!(
                "{}; // whenever that is known\n",
                self.call("observe", "&unit", Some(&format!("true_{target}")))
            );
        }
        lines += &match targets {
            1 => format!("{result} predicted_{target} = {};\n", self.call(verb, "&unit", None)),
            _ => format!(
                "{result} predicted[{targets}];\n{};\n",
                self.call(verb, "", Some("predicted"))
            ),
        };
        if self.has_error_bars && *targets == 1 {
            let band = format!("{}_STD_DEVS_95", name.to_uppercase());
            lines += &format!(
                "{real} best = predicted_{target}.mean;\n{real} plus_or_minus = {band} * predicted_{target}.observed_std_dev;\n"
            );
        }
        lines
    }

    pub fn in_rust(&self) -> String {
        let (Self { name, target, .. }, time) = (self, self.about_the_time());
        let array = format!(
            "[{}]",
            Vec::from_iter(self.inputs.iter().map(|input| format!("read_{input}()"))).join(", ")
        );
        let inputs = match (self.time, self.inputs.is_empty()) {
            (None, _) => array,
            (Some(_), false) => format!("(now(), {array})"),
            (Some(_), true) => "now()".into(),
        };
        let (verb, result) = (
            if self.has_error_bars { "predict" } else { "predict_mean" },
            if self.targets == 1 { target } else { "all" },
        );
        match self.has_a_unit {
            false => format!("mod {name};\n\nlet predicted_{result} = {name}::{verb}({inputs});\n"),
            true => format!(
                "mod {name};
use picogp::prelude::*;

let mut unit = {name}::unit(); // once

{time}let inputs = {inputs};
unit.observe(inputs, true_{target})?; // whenever that is known
let predicted_{target} = unit.predict(inputs);
"
            ),
        }
    }

    /// Returns how many decimal places are worth showing, given the noise.
    pub fn decimals(&self) -> u8 {
        (1.0 - libm::log10(self.model.least_noise())).floor().clamp(0.0, 7.0) as u8
    }

    /// Fills in `$name`, `$NAME` and `$real` in a template.
    pub fn fill(&self, template: &str) -> String {
        template
            .replace("$name", &self.name)
            .replace("$NAME", &self.name.to_uppercase())
            .replace("$real", self.real)
    }
}
