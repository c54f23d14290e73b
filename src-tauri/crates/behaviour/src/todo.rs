//! The to-do list: items can be added, seen and deleted.

use rand::seq::IndexedRandom;
use serde::Deserialize;

use crate::geometry::Point;
use crate::page::{NOTHING, Page, Patience};
use crate::report::{Checked, Ended, Passed, Report, failed, passed};

const MOST_CONTROLS: usize = 8;
/// The item that is deleted.
const DOOMED: usize = 1;

struct List<'a> {
    page: &'a Page,
    /// What the probe knows the field by, in which items are entered.
    field: String,
    tokens: [String; 4],
    needs_button: bool,
}

#[derive(Deserialize)]
struct Control {
    at: Point,
    name: String,
}

pub async fn check(page: &Page, report: &mut Report) -> Result<(), Ended> {
    let behaviour = check_behaviour(page, report).await;
    if !matches!(behaviour, Err(Ended::Browser(_))) {
        let expected = "Something casts a light and a dark shadow in opposite directions.";
        report.note(expected, is_neumorphic(page)).await?;
    }
    behaviour
}

async fn check_behaviour(page: &Page, report: &mut Report) -> Result<(), Ended> {
    let list =
        report.require("Text entered in a field becomes an item.", List::begin(page)).await?;
    report.require("Three items are each shown once.", list.add_two_more()).await?;
    report.require("Something in the second item's row deletes.", list.delete()).await?;
    let expected = "Only the second item is gone, and a fourth can be added.";
    report.require(expected, list.carry_on()).await
}

async fn is_neumorphic(page: &Page) -> Passed {
    match page.ask::<Option<String>>("neumorphicElement", NOTHING).await? {
        Some(tag) => passed(format!("A <{tag}> does.")),
        None => failed("No visible element does."),
    }
}

/// Random, so that items which an earlier inspection left on the server cannot be taken for it. Its
/// letters spell no word that a control is known by.
fn token() -> String {
    let letter = |_| b"fghjkmpqvwz".choose(&mut rand::rng()).map(|it| char::from(*it));
    (0..8).filter_map(letter).collect()
}

impl<'a> List<'a> {
    async fn begin(page: &'a Page) -> Passed<Self> {
        let mut patience = Patience::new();
        let field = loop {
            match page.ask("entryField", NOTHING).await? {
                Some(field) => break field,
                None if patience.lasts().await => {}
                None => return failed("There is no visible, editable text field."),
            }
        };
        let mut list = Self { page, field, tokens: [(); 4].map(|()| token()), needs_button: false };
        for (needs_button, means) in [(false, "Enter"), (true, "The nearest button")] {
            list.needs_button = needs_button;
            list.add(0).await?;
            if list.counts_once(|counts| counts[0] > 0).await?[0] > 0 {
                return Ok((list, format!("{means} added it.")));
            }
        }
        failed("The text appeared neither after Enter nor after a click on the nearest button.")
    }

    async fn add_two_more(&self) -> Passed {
        for item in [1, 2] {
            self.add(item).await?;
            self.counts_once(|counts| counts[item] > 0).await?;
        }
        self.shows([1, 1, 1, 0]).await
    }

    async fn delete(&self) -> Passed {
        let row = (&self.field, &self.tokens[DOOMED], &self.tokens);
        let lost_one = |counts: [u32; 4]| counts[..3].contains(&0);
        let mut tried = Vec::new();
        for index in 0..MOST_CONTROLS {
            let Some(Point { x, y }) = self.page.ask("aimAtRow", row).await? else { break };
            self.page.browser.move_mouse(x, y, false).await?;
            let control = self.page.ask("aimAtControl", (row.0, row.1, row.2, index)).await?;
            let Some(Control { at, name }) = control else { break };
            self.click(at).await?;
            if let Some(at) = self.page.ask("aimAtConfirmation", row).await? {
                self.click(at).await?;
            }
            if lost_one(self.counts_once(lost_one).await?) {
                return passed(format!("A click on {name} did."));
            }
            tried.push(name);
        }
        failed(format!("All three items stayed after a click on {}.", tried.join(", then ")))
    }

    async fn carry_on(&self) -> Passed {
        self.shows([1, 0, 1, 0]).await?;
        self.add(3).await?;
        self.shows([1, 0, 1, 1]).await
    }

    async fn add(&self, item: usize) -> Checked<()> {
        let Some(at) = self.page.ask("aimAtField", [&self.field]).await? else {
            return failed("The text field is gone.");
        };
        self.page.click(at).await?;
        self.page.ask::<()>("fillRequired", [&self.field]).await?;
        let letters = self.tokens[item].split_inclusive(|_| true);
        let keys = ["Control+a"].into_iter().chain(letters);
        let keys = Vec::from_iter(keys.chain((!self.needs_button).then_some("Enter")));
        self.page.browser.press(&keys).await?;
        if self.needs_button
            && let Some(at) = self.page.ask("aimAtAddButton", [&self.field]).await?
        {
            self.page.click(at).await?;
        }
        Ok(self.page.browser.settle().await?)
    }

    async fn click(&self, at: Point) -> Checked<()> {
        self.page.click(at).await?;
        Ok(self.page.browser.settle().await?)
    }

    /// How often each token is shown, once that is as `wanted` or patience has run out.
    async fn counts_once(&self, wanted: impl Fn([u32; 4]) -> bool) -> Checked<[u32; 4]> {
        let mut patience = Patience::new();
        loop {
            let counts = self.page.ask("countTokens", (&self.field, &self.tokens)).await?;
            if wanted(counts) || !patience.lasts().await {
                return Ok(counts);
            }
        }
    }

    async fn shows(&self, wanted: [u32; 4]) -> Passed {
        let counts = self.counts_once(|counts| counts == wanted).await?;
        let items = ["first", "second", "third", "fourth"].into_iter().zip(counts).zip(wanted);
        let faults =
            items.filter(|((_, count), wanted)| count != wanted).map(|((item, count), _)| {
                match count {
                    0 => format!("The {item} item is not shown."),
                    1 => format!("The {item} item is still shown."),
                    _ => format!("The {item} item is shown {count} times."),
                }
            });
        match Vec::from_iter(faults).join(" ") {
            faults if faults.is_empty() => passed("The list shows those three, once each."),
            faults => failed(faults),
        }
    }
}
