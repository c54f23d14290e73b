//! Skills, on a small site and in the arena. Every model here is a mock.

mod arena;
mod calling;
mod learning;
mod testing;

use serde_json::Value;

use crate::mock_model::{MockModel, PRICE};
use crate::sandbox::Sandbox;

const PAGE: &str = r#"<!doctype html><title>Tea</title><h1>Teas</h1>
<label>Tea <input id="tea"></label> <button onclick="said.textContent = 'Ordered ' + tea.value">Order</button>
<p id="said" role="status"></p>"#;

const ORDER_TEA: &str = r#"/**
 * Orders a tea.
 * @param {string} tea Its name.
 * @ensures The page says that it is ordered.
 * @example {"tea": "Sencha"}
 */
async function order_tea(page, tea) {
  await page.goto("/");
  await page.getByLabel("Tea").fill(tea);
  await page.getByRole("button", { name: "Order" }).click({ timeout: 200 });
  return await page.getByRole("status").innerText();
}

async function postcondition(page, { tea }) {
  return await page.getByText(`Ordered ${tea}`).isVisible();
}
"#;

/// With the library `lib`, whose one skill is unverified.
pub fn tea_shop() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("pages/index.html", PAGE);
    sandbox.write("lib/order_tea.js", ORDER_TEA);
    sandbox
}

fn rename_button(sandbox: &Sandbox) {
    sandbox.write("pages/index.html", &PAGE.replace(">Order<", ">Buy now<"));
}

pub fn study(agent: &str, tea: &str) -> String {
    let check = format!("{{page: \"said.textContent === 'Ordered {tea}'\"}}");
    format!(
        "name: s\nscreenshots: false\nagents: [{agent}]\ntasks: [{{folder: pages, goal: Order {tea}., checks: [{check}]}}]\n"
    )
}

fn model_agent(model: &MockModel, name: &str, more: &str) -> String {
    format!(
        "{{name: {name}, kind: model, provider: openai, model: {name}, base_url: '{}', {PRICE}, {more}}}",
        model.url
    )
}

fn system(request: &Value) -> &str {
    request["messages"][0]["content"].as_str().unwrap()
}

fn ref_of<'a>(page: &'a str, element: &str) -> &'a str {
    let (_, rest) = page.rsplit_once(&format!("- {element} [ref=")).expect(page);
    rest.split(']').next().unwrap()
}

fn skill(sandbox: &Sandbox, name: &str) -> Value {
    sandbox.json(&format!("skills show lib {name} --json")).remove(0)
}
