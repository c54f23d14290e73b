//! Skills' source and libraries. What needs a browser is tested through the command.

mod library;
mod python;
mod source;

/// A skill that passes every static check, with `body` after its first line.
pub fn source(name: &str, body: &str) -> String {
    format!(
        r#"/**
 * Orders a tea.
 * @param {{string}} tea Its name.
 * @ensures The page says so.
 */
async function {name}(page, tea) {{
  await page.goto("/");
  {body}
}}

async function postcondition(page, {{ tea }}) {{
  return await page.getByText(tea).isVisible();
}}
"#
    )
}
