//! What RIS, MEDLINE and Web of Science files share: records as lists of tagged values.

use crate::domain::record::Record;

/// One record's fields in file order. A value that ran over several lines keeps its line breaks.
#[derive(Default)]
pub struct Fields(Vec<(String, String)>);

impl Fields {
    pub fn push(&mut self, tag: &str, value: &str) {
        self.0.push((tag.to_ascii_uppercase(), value.trim().to_owned()));
    }

    pub fn continue_last(&mut self, line: &str) {
        if let Some((_, value)) = self.0.last_mut() {
            value.push('\n');
            value.push_str(line.trim());
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn has(&self, tag: &str) -> bool {
        self.0.iter().any(|(name, _)| name == tag)
    }

    /// Removes and returns every value of these tags.
    pub fn take_all(&mut self, tags: &[&str]) -> Vec<String> {
        let taken = self.0.extract_if(.., |(tag, _)| tags.contains(&tag.as_str()));
        taken.map(|(_, value)| value).filter(|value| !value.trim().is_empty()).collect()
    }

    /// Removes and returns the first value of the first of these tags that has one.
    pub fn take_first(&mut self, tags: &[&str]) -> String {
        let position =
            |wanted| self.0.iter().position(|(tag, value)| tag == wanted && !value.trim().is_empty());
        tags.iter().find_map(position).map(|at| self.0.remove(at).1).unwrap_or_default()
    }

    /// Like [`Self::take_all`], for fields that hold one item on each line.
    pub fn take_lines(&mut self, tags: &[&str]) -> Vec<String> {
        self.take_all(tags).iter().flat_map(|value| value.lines()).map(str::to_owned).collect()
    }

    /// Carries what is left into `record` as columns: under the given `names`, or else `prefix` and the tag.
    pub fn finish(self, mut record: Record, prefix: &str, names: &[(&str, &str)]) -> Record {
        let extra = &mut record.details.extra;
        for (tag, value) in self.0.into_iter().filter(|(_, value)| !value.trim().is_empty()) {
            let known = names.iter().find(|(known, _)| *known == tag);
            let name = known.map_or_else(|| format!("{prefix}_{tag}"), |(_, name)| (*name).to_owned());
            match extra.iter_mut().find(|(existing, _)| *existing == name) {
                Some((_, values)) => values.extend(["\n", &value]),
                None => extra.push((name, value)),
            }
        }
        record.cleaned()
    }
}

pub fn page_range(first: &str, last: &str) -> String {
    let first = first.trim_end_matches('-');
    if last.is_empty() || first.contains('-') {
        first.to_owned()
    } else if first.is_empty() {
        last.to_owned()
    } else {
        format!("{first}-{last}")
    }
}
