//! The flags of `run` that every standard interpreter reads.

use crate::{Error, Flag, Job};
use serde_json::Value as Json;

pub(super) static STEPS: Flag = Flag::new(
    "steps",
    "Stop after this many steps. A shader gets 10000000 by default",
)
.value("COUNT");

pub(super) fn step_limit(job: &Job<'_>) -> Result<Option<u64>, Error> {
    let Some(text) = job.value(&STEPS) else {
        return Ok(None);
    };
    match text.parse() {
        Ok(steps) => Ok(Some(steps)),
        Err(_) => Err(Error::Usage(format!(
            "`--steps` needs a number, not `{text}`"
        ))),
    }
}

pub(super) fn json_arguments(text: &str) -> Result<Vec<Json>, Error> {
    serde_json::from_str(text)
        .map_err(|error| Error::Usage(format!("`--args` needs a JSON array: {error}")))
}
