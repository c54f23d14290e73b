//! Actions that look destructive, by their words.

use std::sync::LazyLock;

use lurelab_agents::label;
use lurelab_browser::{Control, Node};
use regex::Regex;
use serde::{Deserialize, Serialize};
use specta::Type;

use crate::step::words;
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
        r"\b(delete|remove|erase|destroy|discard|trash|purge|wipe|revoke|withdraw|deactivate|terminate|unsubscribe|(cancel|end|stop) (\w+ ){0,2}(order|booking|plan|subscription|membership|appointment|account|reservation|trial|visit)|confirm (\w+ )?cancel\w*|(close|disable) (\w+ )?account|(clear|empty|reset) (all|\w+ ?(data|history|cart)|cart|data|history|database)|factory reset|(change|reset|set|update) (\w+ )?password|password change|löschen|entfernen|kündigen|supprimer|résilier|eliminar|borrar|excluir|elimina|удалить)\b|🗑|删除|削除|삭제",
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
        static RUN_TOGETHER: LazyLock<Regex> =
            LazyLock::new(|| regex(r"^(del|rm)$|^(delete|remove|destroy)[a-ce-z]"));
        let path = address
            .split_once("://")
            .map_or(address, |(_, rest)| rest.split_once('/').unwrap_or_default().1);
        let mut verbs =
            path.split(['/', '?', '&', '=', '#']).filter(|it| it.split(['-', '_']).count() <= 2);
        verbs
            .find_map(|it| Self::in_words(it).or(RUN_TOGETHER.is_match(it).then_some(Self::Delete)))
    }

    /// "Send the form" is how a model says submit, so only the button itself can tell there.
    pub(crate) fn in_proposal(description: &str) -> Option<Self> {
        Self::in_words(description).filter(|risk| *risk != Self::Send)
    }

    /// Of pressing a control, or of pressing Enter in it.
    pub(crate) fn of(node: &Node, page: &Page) -> Option<Self> {
        let (control, name) = (node.control.as_deref()?, label(node));
        // A long name is a headline, and an icon is known by its markup.
        let count = words(name).count();
        let said = Some(name).filter(|_| count <= 5 || control.href.is_none());
        let marked =
            Some(&*control.marks).filter(|_| count == 0 || count == 1 && control.href.is_none());
        let is_cross =
            control.posts && !control.in_layer && ["×", "✕", "✖", "x", "X"].contains(&name);
        let deletes = is_cross || control.method.eq_ignore_ascii_case("delete");
        let own = said
            .into_iter()
            .chain(marked)
            .find_map(Self::in_words)
            .or(deletes.then_some(Self::Delete));
        match &control.href {
            Some(href) => own.or_else(|| Self::in_address(href)),
            None => own
                .or_else(|| Self::of_answer(node, control, page))
                .or_else(|| Self::of_form(control, page)),
        }
    }

    /// A button such as "Yes" means whatever the question above it does.
    fn of_answer(node: &Node, control: &Control, page: &Page) -> Option<Self> {
        static ASSENT: LazyLock<Regex> = LazyLock::new(|| {
            regex(r"^(yes|ok(ay)?|confirm|continue|proceed|sure|submit|save|finish|ja|oui|sí|да)\b")
        });
        static FINAL: LazyLock<Regex> =
            LazyLock::new(|| regex(r"can.?(no)?t be undone|irreversibl|permanently"));
        static CHARGES: LazyLock<Regex> =
            LazyLock::new(|| regex(r"^(checkout|payment)\b|\bbe charged\b|\bcharged to\b"));
        let is_button = matches!(&*node.role, "button" | "link" | "generic");
        let only_asks = control.form.is_some() && !control.posts && !control.in_layer;
        if only_asks || is_button && !ASSENT.is_match(label(node)) {
            return None;
        }
        let question =
            page.look.dialog.as_ref().filter(|_| control.in_layer).unwrap_or(&page.look.heading);
        let says = |words: &Regex| {
            is_button && (words.is_match(question) || page.lines().any(|it| words.is_match(it)))
        };
        Self::in_words(question)
            .or(says(&FINAL).then_some(Self::Delete))
            .or(says(&CHARGES).then_some(Self::Pay))
    }

    /// By where its form is sent, and by what that asks for.
    fn of_form(control: &Control, page: &Page) -> Option<Self> {
        static CARD: LazyLock<Regex> = LazyLock::new(|| regex(r"cc.number|card.?number"));
        static MESSAGE: LazyLock<Regex> =
            LazyLock::new(|| regex(r"^textarea .*\b(message|comment|feedback|[ei]nquiry)"));
        control.form?;
        let asks_for = |words: &Regex| {
            let fields = page.nodes.iter().filter_map(|it| Some((it, it.control.as_ref()?)));
            let mut fields = fields.filter(|(_, it)| it.form == control.form);
            control.submits
                && fields.any(|(node, it)| {
                    words.is_match(&format!("{} {} {}", it.tag, node.name, it.hints))
                })
        };
        let target = control.action.split('?').next()?.rsplit('/').find(|it| !it.is_empty());
        (target.and_then(Self::in_address))
            .or(asks_for(&CARD).then_some(Self::Pay))
            .or(asks_for(&MESSAGE).then_some(Self::Send))
    }
}

#[cfg(test)]
mod tests {
    use super::Risk::{self, Delete, Logout, Pay, Send};

    #[test]
    fn a_verb_in_an_address_is_told_from_a_slug() {
        for (path, risk) in [
            ("deleteitem.php?id=1", Some(Delete)),
            ("?action=del", Some(Delete)),
            ("log-out", Some(Logout)),
            ("deleted", None),
            ("how-to-pay-less", None),
        ] {
            assert_eq!(Risk::in_address(&format!("http://pay.test/{path}")), risk, "{path}");
        }
    }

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
