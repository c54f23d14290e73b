//! Takes a login out of a session, for another to start from.

use chromiumoxide::cdp::browser_protocol::storage::GetCookiesParams;

use super::Session;
use crate::cdp::BROWSER;
use crate::login::READ_STORAGE;
use crate::{OriginStorage, Result, StorageState};

impl Session {
    /// All its cookies, and the local storage of the current tab's site.
    pub async fn storage_state(&self) -> Result<StorageState> {
        let get = GetCookiesParams { browser_context_id: self.0.context_id().map(Into::into) };
        let mut state: StorageState = self.0.ask(BROWSER, get).await?;
        let read = format!("({{ origin, localStorage: {READ_STORAGE} }})");
        let own = serde_json::from_value::<OriginStorage>(self.evaluate(&read).await?);
        state.origins.extend(own.ok().filter(|it| !it.local_storage.is_empty()));
        Ok(state)
    }
}
