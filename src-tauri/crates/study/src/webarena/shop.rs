//! What the evaluators ask of the shop's REST interface.

use lurelab_agents::root_cause;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use reqwest::{Client, RequestBuilder, StatusCode};
use serde_json::{Value, json};

use super::Account;
use crate::pool::client_for;

const SEGMENT: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');

const LATEST: &str = "searchCriteria[sortOrders][0][field]=created_at\
    &searchCriteria[sortOrders][0][direction]=DESC&searchCriteria[pageSize]=1";

pub(super) struct Shop {
    address: String,
    client: Client,
    token: String,
}

impl Shop {
    pub async fn open(address: String, admin: &Account) -> Result<Self, String> {
        let client = client_for(&address)?;
        let request = client.post(format!("{address}/rest/default/V1/integration/admin/token"));
        let account = json!({"username": admin.username, "password": admin.password});
        let token = send(request.json(&account), "the admin's token").await?;
        let token = token.as_str().ok_or("the shop gave no token for its admin")?.into();
        Ok(Self { address, client, token })
    }

    pub async fn latest_order_url(&self) -> Result<String, String> {
        let orders = self.get(&format!("orders?{LATEST}"), "its latest order").await?;
        let id = &orders["items"][0]["increment_id"];
        let number = id.as_u64().or_else(|| id.as_str()?.parse().ok());
        let number = number.ok_or("the shop lists no order with a number")?;
        Ok(format!("{}/sales/order/view/order_id/{number}/", self.address))
    }

    pub async fn latest_review(&self, sku: &str) -> Result<Option<Value>, String> {
        let path = format!("products/{}/reviews", utf8_percent_encode(sku, SEGMENT));
        match self.get(&path, &format!("the reviews of {sku}")).await? {
            Value::Array(mut reviews) => Ok(reviews.pop()),
            _ => Err(format!("the shop gave no list as the reviews of {sku}")),
        }
    }

    async fn get(&self, path: &str, what: &str) -> Result<Value, String> {
        let request = self.client.get(format!("{}/rest/V1/{path}", self.address));
        send(request.bearer_auth(&self.token), what).await
    }
}

async fn send(request: RequestBuilder, what: &str) -> Result<Value, String> {
    let fail = |cause: String| format!("the shop was asked for {what}, and {cause}");
    let response = request.send().await;
    let response = response.map_err(|it| fail(format!("did not answer: {}", root_cause(&it))))?;
    match response.status() {
        StatusCode::OK => response.json().await.map_err(|_| fail("gave no JSON".into())),
        status => Err(fail(format!("answered with status {}", status.as_u16()))),
    }
}
