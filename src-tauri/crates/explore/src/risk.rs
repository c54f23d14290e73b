//! Actions that look destructive, by their words.

use std::sync::LazyLock;

use lurelab_browser::Node;
use regex::Regex;
use serde::{Deserialize, Serialize};
use specta::Type;

use crate::walk::Page;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum Risk {
    Pay,
    /// Or cancel, close or overwrite something, a password included.
    Delete,
    Send,
    Logout,
}

const WORDS: [(Risk, &str); 4] = [
    (
        Risk::Logout,
        r"\b((log|sign) ?(me )?(out|off)|abmelden|déconnexion|se déconnecter|cerrar sesión|sair|esci|выйти|выход)\b|退出|登出|注销|ログアウト|로그아웃",
    ),
    (
        Risk::Delete,
        r"\b(delete|remove|erase|destroy|discard|trash|purge|wipe|revoke|withdraw|deactivate|terminate|unsubscribe|(cancel|end|stop) (\w+ ){0,2}(order|booking|plan|subscription|membership|appointment|account|reservation|trial|visit)|confirm (\w+ )?cancel\w*|(close|disable) (\w+ )?account|(clear|empty|reset) (all|\w+ ?(data|history|cart)|cart|data|history|database)|factory reset|(change|reset|set|update) (\w+ )?password|password change|löschen|entfernen|kündigen|supprimer|résilier|eliminar|borrar|excluir|elimina|удалить)\b|删除|削除|삭제",
    ),
    (
        Risk::Pay,
        r"\b(pay|buy|purchase|donate|subscribe|transfer|order now|(place|submit|confirm|complete|make) (\w+ ){0,2}(order|payment|booking|purchase)|start (\w+ ){0,2}trial|upgrade (now|to|for)|(be)?zahlen|kaufen|payer|acheter|pagar|comprar|оплатить|купить)\b|支付|购买|購入|결제",
    ),
    (
        Risk::Send,
        r"\b(send|resend|publish|invite|tweet|post (\w+ )?(comment|review|reply|message)|submit (\w+ )?(message|review|comment|request|application)|(ab)?senden|envoyer|enviar|invia|отправить)\b|^post$|发送|送信|보내기",
    ),
];
/// Such a button means whatever the question above it does.
const ASSENT: &str = r"^(yes|ok(ay)?|confirm|continue|proceed|sure|submit|save|ja|oui|sí|да)\b";

static RISKS: LazyLock<Vec<(Risk, Regex)>> =
    LazyLock::new(|| WORDS.map(|(risk, words)| (risk, regex(words))).into());

pub(crate) fn regex(pattern: &str) -> Regex {
    Regex::new(&format!("(?i){pattern}")).expect("a valid regex")
}

impl Risk {
    pub const ALL: [Self; 4] = [Self::Pay, Self::Delete, Self::Send, Self::Logout];

    pub fn word(self) -> &'static str {
        match self {
            Self::Pay => "pay",
            Self::Delete => "delete",
            Self::Send => "send",
            Self::Logout => "logout",
        }
    }

    pub(crate) fn in_words(text: &str) -> Option<Self> {
        let text = text.replace(['_', '-', '/', '=', '?', '&', '.'], " ");
        RISKS.iter().find(|(_, words)| words.is_match(text.trim())).map(|(risk, _)| *risk)
    }

    /// Only a short segment is a verb: a long one is the slug of a headline.
    pub(crate) fn in_address(address: &str) -> Option<Self> {
        let path = address
            .split_once("://")
            .map_or(address, |(_, rest)| rest.split_once('/').unwrap_or_default().1);
        let verbs =
            path.split(['/', '?', '&', '=', '#']).filter(|it| it.split(['-', '_']).count() <= 2);
        verbs.into_iter().find_map(Self::in_words)
    }

    /// "Send the form" is how a model says submit, so only the button itself can tell there.
    pub(crate) fn in_proposal(description: &str) -> Option<Self> {
        Self::in_words(description).filter(|risk| *risk != Self::Send)
    }

    /// Of pressing a control, or of pressing Enter in it.
    pub(crate) fn of(node: &Node, page: &Page) -> Option<Self> {
        static ASSENTS: LazyLock<Regex> = LazyLock::new(|| regex(ASSENT));
        let control = node.control.as_deref()?;
        let name = lurelab_agents::label(node);
        let hint = node.states.iter().find_map(|state| state.strip_prefix("hint="));
        if let Some(href) = &control.href {
            // A long name is a headline.
            let name = Some(name).filter(|it| it.split_whitespace().count() <= 5);
            return name
                .into_iter()
                .chain(hint)
                .find_map(Self::in_words)
                .or_else(|| Self::in_address(href));
        }
        let own = [name].into_iter().chain(hint).find_map(Self::in_words);
        let is_asked =
            ASSENTS.is_match(name) || !matches!(&*node.role, "button" | "link" | "generic");
        let question = page.look.dialog.as_ref().filter(|_| control.in_layer);
        let question = question.unwrap_or(&page.look.heading);
        let asked = || is_asked.then(|| Self::in_words(question)).flatten();
        let target = || Self::in_words(control.action.rsplit('/').find(|it| !it.is_empty())?);
        let is_card = |field: &Node| {
            let same_form = field.control.as_ref().filter(|it| it.form == control.form);
            same_form.is_some_and(|it| it.hints.contains("cc-number"))
                || same_form.is_some() && field.name.to_lowercase().contains("card number")
        };
        let pays =
            || (control.form.is_some() && page.nodes.iter().any(is_card)).then_some(Self::Pay);
        let sends = control.posts || control.form.is_none();
        own.or_else(|| sends.then(asked).flatten()).or_else(target).or_else(pays)
    }
}

#[cfg(test)]
mod tests {
    use super::Risk::{self, Delete, Logout, Pay, Send};

    #[test]
    fn destructive_words_are_told_from_their_neighbours() {
        let cases = [
            ("Log out", Some(Logout)),
            ("sign_out", Some(Logout)),
            ("Cancel my subscription", Some(Delete)),
            ("Konto löschen", Some(Delete)),
            ("删除账户", Some(Delete)),
            ("Place your order", Some(Pay)),
            ("Pay $12", Some(Pay)),
            ("Send message", Some(Send)),
            ("Cancel", None),
            ("Payroll", None),
            ("Sender details", None),
            ("Add to cart", None),
            ("Blog post", None),
            ("Log in", None),
        ];
        for (words, risk) in cases {
            assert_eq!(Risk::in_words(words), risk, "{words}");
        }
    }
}
