//! What a browser holds once someone has signed in: taking it out, and putting it back.

mod courier;
mod sign_in;
mod state;

use chromiumoxide::cdp::browser_protocol::network::CookieParam;
use chromiumoxide::cdp::browser_protocol::storage::SetCookiesParams;
use serde::de::IgnoredAny;
use serde_json::json;
pub(crate) use sign_in::READ_STORAGE;
pub use sign_in::SignIn;
pub use state::{Cookie, OriginStorage, StorageEntry, StorageState};

use crate::browser::{BROWSER_LIMIT, within};
use crate::cdp::{BROWSER, Cdp};
use crate::{BrowserError, Result};
use courier::Courier;

/// Gives a context that has no tabs yet the cookies and the local storage. No site hears of it.
pub(crate) async fn restore(cdp: &Cdp, context: Option<&str>, state: &StorageState) -> Result<()> {
    let restoring = async {
        if !state.origins.is_empty() {
            let mut courier = Courier::open(cdp, context).await?;
            for OriginStorage { origin, local_storage } in &state.origins {
                let entries = json!(local_storage);
                let script =
                    format!("for (const it of {entries}) localStorage.setItem(it.name, it.value)");
                courier.evaluate_at(origin, &script).await?;
            }
            courier.close().await?;
        }
        let now = lurelab_trace::now_ms();
        let live: Vec<&Cookie> = state.cookies.iter().filter(|it| !it.has_expired(now)).collect();
        for cookie in live {
            let set = SetCookiesParams {
                cookies: vec![to_parameter(cookie)?],
                browser_context_id: context.map(|id| id.to_owned().into()),
            };
            match cdp.call::<IgnoredAny, _>(BROWSER, set).await {
                // Another browser may have kept a cookie that this one refuses. If the login needs
                // it, the start page will tell.
                Ok(_) | Err(BrowserError::Protocol { .. }) => {}
                Err(error) => return Err(error),
            }
        }
        Ok(())
    };
    within(BROWSER_LIMIT, "the restoring of a login", restoring).await
}

fn to_parameter(cookie: &Cookie) -> Result<CookieParam> {
    // Chromium keeps a cookie that is sent across sites only if it is secure.
    let same_site = cookie.same_site.clone().filter(|rule| cookie.secure || rule != "None");
    let mut parameter = json!(Cookie { same_site, ..cookie.clone() });
    if cookie.expires_at().is_none() {
        parameter["expires"].take();
    }
    // Playwright writes a partition as the address of its site alone.
    if let Some(site) = cookie.partition_key.as_ref().filter(|key| key.is_string()) {
        parameter["partitionKey"] = json!({"topLevelSite": site, "hasCrossSiteAncestor": true});
    }
    serde_json::from_value(parameter).map_err(|_| BrowserError::Protocol {
        method: format!("the login's cookie `{}`", cookie.name),
        message: "its `sameSite` or `partitionKey` is not valid".into(),
    })
}
