//! How a page is built and what its controls lead to, for an observer who asks for a survey.

use serde::Deserialize;

/// The error of a page that marks a field as invalid, and gives no words for it.
pub const INVALID_FIELD: &str = "A field is invalid";

#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Structure {
    /// Each kind of element in the content, with the kind that holds it. Menus, messages and
    /// whatever a dialog blocks are left out.
    pub parts: Vec<String>,
    /// The names of the content's fields and columns.
    pub keys: Vec<String>,
    pub heading: String,
    /// The name of the selected tab.
    pub tab: Option<String>,
    pub layer: Option<Layer>,
    /// What the page says has gone wrong.
    pub error: Option<String>,
    /// What it says has worked.
    pub notice: Option<String>,
    /// The words with which a list says that it holds nothing.
    pub empty: Option<String>,
    /// Whether it says that it is loading.
    pub busy: bool,
    /// The HTTP status.
    pub status: u16,
    /// The ref of the control that the survey's selector names.
    pub located: Option<String>,
}

impl Structure {
    /// Takes in a frame's, unless that has neither a heading nor a field, as an advert has not.
    pub(crate) fn embed(&mut self, inner: Self) {
        if !inner.heading.is_empty() || !inner.keys.is_empty() {
            self.parts.extend(inner.parts.into_iter().map(|part| format!("frame {part}")));
            self.keys.extend(inner.keys);
            self.error = self.error.take().or(inner.error);
            self.notice = self.notice.take().or(inner.notice);
        }
    }
}

/// A dialog, or a banner that asks about cookies.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Layer {
    pub name: String,
    /// Nothing behind it can be used.
    pub blocks: bool,
    pub is_consent: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Control {
    pub tag: String,
    /// The kinds of its nearest ancestors and itself, which the rows of a list share.
    pub path: String,
    pub href: Option<String>,
    /// A field's or a button's `type`, or `download` for such a link.
    pub kind: String,
    /// What its markup, and not its words, says that it does.
    pub marks: String,
    /// The HTTP method that it stands for, as frameworks write it.
    pub method: String,
    /// Whatever the markup says of a field's meaning.
    pub hints: String,
    pub min: Option<String>,
    /// A field's `name`, which the radio buttons of a group share.
    pub group: String,
    /// Its form's number in its document.
    pub form: Option<u32>,
    /// Where its form is sent.
    pub action: String,
    pub posts: bool,
    pub submits: bool,
    pub in_frame: bool,
    /// In the header, the footer or the navigation, which pages share.
    pub in_menus: bool,
    pub in_layer: bool,
}
