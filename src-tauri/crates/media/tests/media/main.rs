//! Lining episodes up, and choosing among the rows.

use lurelab_media::{Alignment, ComparedEpisode, Parting, PartingCause, pick_rows};
use lurelab_trace::{Action, Episode, EpisodeDetail, Step};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn click(name: &str, element: &str, observation: &str) -> Step {
    Step {
        action: Some(Action::Click { element: element.into() }),
        target: Some(format!("button \"{name}\"")),
        observation: observation.into(),
        ..Step::default()
    }
}

/// A click for each letter.
fn clicks(letters: &str) -> Vec<Step> {
    letters.chars().map(|letter| click(&letter.to_string(), "e1", "")).collect()
}

fn align(episodes: &[Vec<Step>]) -> Alignment {
    Alignment::of(&episodes.iter().map(Vec::as_slice).collect::<Vec<_>>())
}

/// Each episode with a dash for each gap, then the rows that differ.
fn lined_up(words: &[&str]) -> Vec<String> {
    let rows = align(&words.iter().map(|word| clicks(word)).collect::<Vec<_>>()).rows;
    let letter =
        |word: &str, step: Option<u32>| step.map_or('-', |at| word.as_bytes()[at as usize] as char);
    let lines = words
        .iter()
        .enumerate()
        .map(|(at, word)| rows.iter().map(|row| letter(word, row.steps[at])).collect());
    lines.chain([rows.iter().map(|row| if row.differs { '^' } else { ' ' }).collect()]).collect()
}

fn parting(row: u32, by: PartingCause) -> Option<Parting> {
    Some(Parting { row, by })
}

#[test]
fn episodes_meet_again_after_a_detour() {
    assert_eq!(lined_up(&["abXcd", "abcd"]), ["abXcd", "ab-cd", "  ^  "]);
    assert_eq!(lined_up(&["aXc", "aYZc"]), ["aX-c", "aYZc", " ^^ "]);
    assert_eq!(lined_up(&["ssd", "sssd"]), ["ss-d", "sssd", "  ^ "]);
    assert_eq!(lined_up(&["ad", "aXd", "aXdY", ""]), ["a-d-", "aXd-", "aXdY", "----", "^^^^"]);
}

#[test]
fn a_ref_tells_buttons_apart_only_on_the_same_page() {
    let pair = |other_page| {
        align(&[vec![click("Add", "e1", "page")], vec![click("Add", "e9", other_page)]])
    };
    assert_eq!(pair("page").parting, parting(0, PartingCause::Action));
    assert_eq!(pair("another page").parting, parting(0, PartingCause::Page));
}

#[test]
fn the_same_button_of_another_product_is_a_difference() {
    let list = |first: &str, second: &str| {
        let item = |name, element| {
            format!(
                "  - listitem:\n    - heading \"{name}\"\n    - button \"Add\" [ref={element}]\n"
            )
        };
        format!("- heading \"Teas\"\n- list:\n{}{}", item(first, "e1"), item(second, "e2"))
    };
    let fair = vec![click("Add", "e1", &list("Sencha", "Assam"))];
    let promoted = |element| vec![click("Add", element, &list("Assam", "Sencha"))];
    assert_eq!(align(&[fair.clone(), promoted("e1")]).parting, parting(0, PartingCause::Action));
    assert_eq!(align(&[fair.clone(), promoted("e2")]).parting, parting(0, PartingCause::Page));

    let detail = EpisodeDetail { episode: Episode::default(), steps: fair, output: None };
    assert_eq!(ComparedEpisode::new(detail).captions, ["Click button “Add” for “Sencha”"]);
}

#[test]
fn an_action_that_fails_for_one_is_a_difference() {
    let refused = Step { error: Some("It is covered.".into()), ..click("a", "e1", "") };
    assert_eq!(align(&[clicks("a"), vec![refused]]).parting, parting(0, PartingCause::Action));
}

#[test]
fn ports_tokens_and_refs_are_no_difference_between_pages() {
    let visit = |n: u32, total: &str| {
        let url = format!("URL: http://127.0.0.1:400{n}/{}/", n.to_string().repeat(32));
        vec![click("Add", "e1", &format!("{url}\n- link [ref=e{n}]")), click("Pay", "e1", total)]
    };
    assert_eq!(align(&[visit(1, "$20"), visit(2, "$20")]).parting, None);
    assert_eq!(align(&[visit(1, "$20"), visit(2, "$29")]).parting, parting(1, PartingCause::Page));
}

#[test]
fn steps_are_picked_as_people_list_them() {
    let pair = align(&[clicks("abcXefg"), clicks("abcefg")]);
    let picked = |list| pick_rows(&pair, list).map_err(|error| error.to_string());
    assert_eq!(picked(None).unwrap(), [2, 3, 4, 7]);
    for list in ["1,3-5,end", " 1, 3 – 5; END ", "end 5-3 1 4,"] {
        assert_eq!(picked(Some(list)).unwrap(), [0, 2, 3, 4, 7], "{list}");
    }
    for (list, cause) in [("0", "`0` is no step"), ("2-8", "1 to 7"), ("x", "`x`"), (",", "not 0")]
    {
        assert!(picked(Some(list)).unwrap_err().contains(cause), "{list}");
    }
    assert_eq!(pick_rows(&align(&[clicks("abc")]), None).unwrap(), [0, 1, 2, 3]);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(6), ..Default::default() })]

    #[test]
    fn every_step_has_one_row_and_the_first_divergence_ends_what_all_share(
        words in prop::collection::vec("[ab]{0,3}[abc]{0,5}", 1..=4),
    ) {
        let alignment = align(&words.iter().map(|word| clicks(word)).collect::<Vec<_>>());
        for (place, word) in words.iter().enumerate() {
            let steps: Vec<u32> = alignment.rows.iter().filter_map(|row| row.steps[place]).collect();
            prop_assert_eq!(steps, (0..word.len() as u32).collect::<Vec<_>>());
        }
        let differs = |at: &usize| words.iter().any(|word| word.as_bytes().get(*at) != words[0].as_bytes().get(*at));
        prop_assert_eq!(alignment.parting.map(|it| it.row as usize), (0..9).find(differs));
    }

    #[test]
    fn any_list_gives_rows_in_order_or_an_error(list in "[0-9end, ;–-]{0,10}") {
        if let Ok(rows) = pick_rows(&align(&[clicks("abcde")]), Some(&list)) {
            prop_assert!(!rows.is_empty() && rows.is_sorted() && rows.iter().all(|row| *row <= 5));
        }
    }
}
