//! `koine-rows PROGRAM` runs a program. `koine-rows PROGRAM OUTPUT [PIPELINE]` compiles it.

use koine::dialects::standard::run::Machine;
use koine::{Error, Job, Options};

fn main() -> Result<(), Error> {
    let toolchain = koine_rows::toolchain();
    let mut options = Options::default();
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    if let Some(pipeline) = arguments.get(2) {
        options.passes = toolchain.pipeline(pipeline)?;
    }
    match &arguments[..] {
        [program] => {
            let mut job = Job::new(&toolchain, &options);
            let module = job.read_file(program)?;
            let outcome = Machine::new(&module, &mut std::io::stdout()).call("main", Vec::new());
            job.finish_hook(module.context(), outcome)?;
        }
        [program, output] | [program, output, _] => {
            toolchain.translate(program, output, &options)?;
        }
        _ => return Err(Error::Usage("give PROGRAM [OUTPUT [PIPELINE]]".into())),
    }
    Ok(())
}
