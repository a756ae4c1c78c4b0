//! Searching and filtering.

use super::{ANY, filled, labelled};
use crate::app::screening::browse::{Filter, Sort};
use crate::domain::date::PartialDate;
use crate::domain::decision::Standing;
use crate::domain::record::TextStatus;
use crate::tui::form::{Field, Form, Kind, is_on};
use crate::tui::listing::Source;
use crate::tui::state::App;
use strum::IntoEnumIterator;

pub(super) fn optional_choice<T: IntoEnumIterator + ToString>(
    label: &'static str,
    value: Option<T>,
) -> Field {
    let options = [ANY.to_owned()].into_iter().chain(T::iter().map(|option| option.to_string()));
    Field::choice(label, options, value.map_or(ANY.to_owned(), |value| value.to_string()))
}

impl App {
    /// The filter and order of the record list, if that is on the screen.
    pub(super) fn shown_filter(&mut self) -> (Filter, Sort) {
        match self.listing().map(|listing| &listing.source) {
            Some(Source::Records(filter, sort)) => ((**filter).clone(), *sort),
            _ => Default::default(),
        }
    }

    pub fn search_form(&mut self) {
        let hint = "Starts of words, \"a phrase\", a OR b, -not. Empty shows all.";
        if let Some(Source::History(words)) = self.listing().map(|listing| listing.source.clone()) {
            return self.open_form(Form::new(
                "Search the history",
                [Field::line("Words", words).hint(hint)],
                |app, [words]| {
                    app.replace_listing(Source::History(words));
                    Ok(())
                },
            ));
        }
        let (filter, sort) = self.shown_filter();
        self.open_form(Form::new(
            "Search the records",
            [Field::line("Words", &filter.words).hint(hint)],
            move |app, [words]| {
                app.replace_listing(Source::Records(Filter { words, ..filter.clone() }.into(), sort));
                Ok(())
            },
        ));
    }

    pub fn filter_form(&mut self) {
        let (filter, sort) = self.shown_filter();
        let tags = self.session.as_ref().map(|session| session.snapshot.tags.clone()).unwrap_or_default();
        let date = |label, date: Option<PartialDate>| {
            Field::line(label, date.map(|date| date.to_string()).unwrap_or_default())
                .hint("2026, 2026-03 or 2026-03-09")
        };
        let fields = [
            optional_choice::<Standing>("Decision", filter.decisions.first().copied()),
            Field::new("Tag", Kind::Suggested(tags), &filter.tag),
            Field::line("Query", &filter.query).hint("A query, or a part of one"),
            Field::line("Outlet", &filter.outlet).hint("Part of the outlet's or journal's name"),
            date("From", filter.from),
            date("To", filter.to),
            optional_choice::<TextStatus>("Text", filter.text_status),
            Field::switch("Only new", filter.new).hint("What the latest search, update or import brought"),
        ];
        self.open_form(Form::new(
            "Filter",
            fields,
            move |app, [decision, tag, query, outlet, from, to, status, new]| {
                let (from, to) = (
                    labelled("From", filled(&from).map(str::parse).transpose())?,
                    labelled("To", filled(&to).map(str::parse).transpose())?,
                );
                let (decisions, text_status, words) =
                    (decision.parse().into_iter().collect(), status.parse().ok(), filter.words.clone());
                app.replace_listing(Source::Records(
                    Filter { decisions, tag, query, outlet, from, to, text_status, words, new: is_on(&new) }
                        .into(),
                    sort,
                ));
                Ok(())
            },
        ));
    }
}
