//! Says which name of one listing stands for which of the other.

use super::align::Match;
use super::listing::{Line, Listing};

/// Each name is in one pair at most.
pub(super) struct Pairing {
    /// For each new name, its old one.
    old_of_new: Vec<Option<usize>>,
    is_old_paired: Vec<bool>,
}

impl Pairing {
    /// Names are paired where their definitions match. Those left, whose definitions have changed or moved,
    /// are paired where they are used, so that one change does not spread to every use.
    pub(super) fn new(old: &Listing, new: &Listing, matches: &[Match]) -> Self {
        let mut pairing = Self {
            old_of_new: vec![None; new.names.len()],
            is_old_paired: vec![false; old.names.len()],
        };
        for needs_definitions in [true, false] {
            for found in matches {
                let old_names = &old.lines[found.old].names;
                let new_names = &new.lines[found.new].names;
                for (&old_name, &new_name) in old_names.iter().zip(new_names) {
                    let are_definitions = old.names[old_name].definition == found.old
                        && new.names[new_name].definition == found.new;
                    if are_definitions || !needs_definitions {
                        pairing.pair_if_free(old_name, new_name);
                    }
                }
            }
        }
        pairing
    }

    fn pair_if_free(&mut self, old: usize, new: usize) {
        if !self.is_old_paired[old] && self.old_of_new[new].is_none() {
            self.is_old_paired[old] = true;
            self.old_of_new[new] = Some(old);
        }
    }

    pub(super) fn old_name(&self, new: usize) -> Option<usize> {
        self.old_of_new[new]
    }

    /// Whether the two lines say the same.
    pub(super) fn agrees(&self, old: &Line, new: &Line) -> bool {
        let mut names = old.names.iter().zip(&new.names);
        old.shape == new.shape && names.all(|(&old, &new)| self.old_name(new) == Some(old))
    }
}
