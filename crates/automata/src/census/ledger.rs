//! What one thread has counted since it last handed its counts in.

use hashbrown::HashMap;

use super::{Count, SAMPLES};
use crate::Object;

/// A longer code makes an object *oversized* on Catagolue.
const LONGEST_CODE: usize = 1280;

/// The number of a kind of object in one [`Ledger`].
#[derive(Clone, Copy)]
pub struct KindId(usize);

#[derive(Default)]
pub struct Ledger {
    ids: HashMap<String, KindId>,
    /// By id.
    codes: Vec<String>,
    counts: Vec<Count>,
    /// Those whose count is not 0.
    in_use: Vec<KindId>,
}

impl Ledger {
    pub fn id_of_code(&mut self, code: &str) -> KindId {
        *self.ids.entry_ref(code).or_insert_with(|| {
            self.codes.push(code.to_owned());
            self.counts.push(Count::default());
            KindId(self.codes.len() - 1)
        })
    }

    pub fn id_of(&mut self, object: &Object) -> KindId {
        let parts = object.apgcode.as_deref().and_then(|code| Some((code, code.split_once('_')?)));
        match parts {
            Some((code, (_, shape))) if shape.len() <= LONGEST_CODE => self.id_of_code(code),
            Some((_, (prefix, _))) => self.id_of_code(&format!("ov_{}", &prefix[1..])),
            None if object.velocity().is_some() => {
                self.id_of_code(&format!("ov_q{}", object.period))
            }
            None => self.id_of_code(&format!("ov_p{}", object.period)),
        }
    }

    /// Counts one object. The soups have to come in rising order.
    pub fn add(&mut self, id: KindId, soup: u64) {
        let Count { count, soups } = &mut self.counts[id.0];
        if *count == 0 {
            self.in_use.push(id);
        }
        *count += 1;
        if soups.len() < SAMPLES && soups.last() != Some(&soup) {
            soups.push(soup);
        }
    }

    /// Gives each code that has been counted to `take`, and starts again from 0.
    pub fn hand_in(&mut self, mut take: impl FnMut(&str, &Count)) {
        for KindId(id) in self.in_use.drain(..) {
            take(&self.codes[id], &self.counts[id]);
            self.counts[id].count = 0;
            self.counts[id].soups.clear();
        }
    }
}
