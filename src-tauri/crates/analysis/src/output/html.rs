//! A table as a web page of its own.

use super::{MARK, Table};

const STYLE: &str = "body{font:15px/1.4 system-ui,sans-serif;margin:2em}table{border-collapse:collapse}\
    caption{font-weight:600;text-align:left}th,td{padding:.25em .7em;text-align:left}\
    thead,tbody{border-bottom:1px solid}.number{text-align:right;white-space:nowrap}\
    .red{color:#b42318}.blue{color:#175cd3}p{max-width:60em;color:#555}";

impl Table {
    pub(crate) fn to_html(&self) -> String {
        let row = |tag: &str, fields: &[String]| {
            let cell = |(text, is_numeric): (&String, &bool)| match is_numeric {
                true => format!(
                    "<{tag} class=\"number {}\">{}</{tag}>",
                    self.tone(text).unwrap_or_default(),
                    html_text(text)
                ),
                false => format!("<{tag}>{}</{tag}>", html_text(text)),
            };
            format!("<tr>{}</tr>\n", String::from_iter(fields.iter().zip(&self.numeric).map(cell)))
        };
        let sections = self.sections().map(|rows| {
            let span = self.headings.len();
            let heading = rows[0]
                .section
                .iter()
                .map(|it| format!("<tr><th colspan=\"{span}\">{}</th></tr>\n", html_text(it)));
            format!(
                "<tbody>\n{}</tbody>\n",
                String::from_iter(heading.chain(rows.iter().map(|it| row("td", &it.fields))))
            )
        });
        let (title, notes) = (html_text(&self.title), html_text(&self.notes.join(" ")));
        format!(
            "<!doctype html>\n<!-- {MARK} -->\n<meta charset=\"utf-8\">\n<title>{title}</title>\n<style>{STYLE}</style>\n\
             <table>\n<caption>{title}</caption>\n<thead>{}</thead>\n{}</table>\n<p>{notes}</p>\n",
            row("th", &self.headings),
            String::from_iter(sections),
        )
    }
}

pub(crate) fn html_text(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
