//! The ways in which games take their keys.

use crate::page::Page;
use crate::report::Checked;

/// How a key is pressed, in the page's time.
#[derive(Clone, Copy)]
pub struct Touch {
    held: u32,
    pause: u32,
    /// Whether a move is drawn only when the piece next falls.
    pub shows_late: bool,
}

/// For games that act on the event at once, that limit the rate of moves, that poll the keys, and
/// that draw only as the piece falls.
pub const TOUCHES: [Touch; 4] = [
    Touch { held: 0, pause: 0, shows_late: false },
    Touch { held: 20, pause: 140, shows_late: false },
    Touch { held: 110, pause: 50, shows_late: false },
    Touch { held: 0, pause: 0, shows_late: true },
];

impl Touch {
    pub async fn press(self, page: &Page, key: &str, times: i32) -> Checked<()> {
        if self.held == 0 {
            return Ok(page.browser.press(&vec![key; times.max(0) as usize]).await?);
        }
        for _ in 0..times {
            page.browser.key_down(key).await?;
            page.advance(self.held).await?;
            page.browser.key_up(key).await?;
            page.advance(self.pause).await?;
        }
        Ok(())
    }
}
