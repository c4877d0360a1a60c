//! Generates a GLSL compute shader of any size: a chain of particle updates.
//!
//! It has loops, selections, calls, buffer accesses and GLSL.std.450, and nothing that a peer cannot read.

use fastrand::Rng;

const HEADER: &str = "#version 450
layout(local_size_x = 1) in;
layout(std430, binding = 0) buffer Particles { vec4 at[]; } particles;
";

/// A shader that is the same on every call. Each function compiles to about 110 instructions.
pub(super) fn compute_shader(functions: u32) -> String {
    let mut generator = Generator(Rng::with_seed(1));
    let mut definitions = String::new();
    let mut calls = String::new();
    for index in 0..functions {
        definitions += &generator.function(index);
        calls += &format!("  p = update{index}(p, {});\n", index % 64);
    }
    format!(
        "{HEADER}{definitions}void main() {{\n  vec4 p = particles.at[0];\n{calls}  particles.at[0] = p;\n}}\n"
    )
}

struct Generator(Rng);

impl Generator {
    fn function(&mut self, index: u32) -> String {
        let drag = self.float(5);
        let limit = self.float(2);
        let bounce = self.float(3);
        let force = self.vector(5);
        let result = self.vector(3);
        let steps = self.0.u32(2..12);
        let stride = self.0.u32(3..90);
        format!(
            "vec4 update{index}(vec4 p, int cell) {{
  float drag = p.z;
  for (int i = 0; i < {steps}; i++) {{
    drag = {drag};
    if (drag < {limit}) {{ drag = {bounce}; }} else {{ cell = (cell + i * {stride}) % 64; }}
    p = {force};
  }}
  return {result};
}}
"
        )
    }

    /// An expression of type `float` with `leaves` operands.
    fn float(&mut self, leaves: u32) -> String {
        if leaves == 1 {
            let literal = format!("{:?}", f64::from(self.0.u32(1..1024)) / 16.0);
            return self
                .pick(&[
                    "drag",
                    "p.x",
                    "p.y",
                    "float(cell)",
                    "particles.at[cell].w",
                    &literal,
                ])
                .to_owned();
        }
        let split = self.0.u32(1..leaves);
        match self.pick(&["+", "-", "*", "min", "dot"]) {
            "dot" => format!(
                "dot({}, {})",
                self.vector(split),
                self.vector(leaves - split)
            ),
            "min" => format!("min({}, {})", self.float(split), self.float(leaves - split)),
            operator => format!(
                "({} {operator} {})",
                self.float(split),
                self.float(leaves - split)
            ),
        }
    }

    /// An expression of type `vec4` with `leaves` operands.
    fn vector(&mut self, leaves: u32) -> String {
        if leaves == 1 {
            return self
                .pick(&["p", "p.yzwx", "particles.at[cell]", "vec4(drag)"])
                .to_owned();
        }
        let split = self.0.u32(1..leaves);
        let left = self.vector(split);
        let wrapper = self.pick(&["", "", "normalize", "floor"]);
        match self.pick(&["+", "-", "*"]) {
            "*" => format!("{wrapper}({left} * {})", self.float(leaves - split)),
            operator => format!(
                "{wrapper}({left} {operator} {})",
                self.vector(leaves - split)
            ),
        }
    }

    fn pick<'a>(&mut self, choices: &[&'a str]) -> &'a str {
        // `u32`, since `usize` would give another shader on another word size.
        choices[self.0.u32(..choices.len() as u32) as usize]
    }
}
