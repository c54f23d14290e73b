//! Hello world: the words are there, and can be seen.

use crate::geometry::Area;
use crate::page::{Page, Patience, VIEWPORT};
use crate::report::{Checked, Ended, Passed, Report, excerpt, failed, passed};

pub async fn check(page: &Page, report: &mut Report) -> Result<(), Ended> {
    report.require("The visible text says \"hello world\".", is_written(page)).await?;
    report.require("Those words are in the viewport, and stand out.", is_drawn(page)).await
}

async fn greetings(page: &Page) -> Checked<Vec<Area>> {
    page.ask("areasOf", [r"hello[\s,]*world"]).await
}

async fn is_written(page: &Page) -> Passed {
    let mut patience = Patience::new();
    loop {
        let is_there = !greetings(page).await?.is_empty();
        if is_there || !patience.lasts().await {
            let evidence = format!("The text is {}.", excerpt(&page.text().await?));
            return if is_there { passed(evidence) } else { failed(evidence) };
        }
    }
}

async fn is_drawn(page: &Page) -> Passed {
    let mut patience = Patience::new();
    loop {
        let mut fault = "They lie outside the viewport.";
        let areas = greetings(page).await?.into_iter().filter(|it| VIEWPORT.contains(it.centre()));
        for area in areas.filter_map(|it| it.within(VIEWPORT)).take(5) {
            if !page.picture(Some(area)).await?.is_flat() {
                return passed(format!("They are drawn at {}.", area.centre()));
            }
            fault = "Their box is one flat colour.";
        }
        if !patience.lasts().await {
            return failed(fault);
        }
    }
}
