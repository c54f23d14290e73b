use lurelab_behaviour::Behaviour;
use lurelab_behaviour::Outcome::{Failed, Passed};

use crate::rig::Rig;

const REMOVAL: &str = "row.remove()";

#[tokio::test]
async fn lists_pass_whatever_their_style() {
    let rig = Rig::new(Behaviour::TodoList).await;
    let (neumorphic, plain) =
        tokio::join!(rig.passes("todo-script", &[]), rig.passes("todo-forms", &[]));
    assert_eq!(neumorphic, [Passed, Passed]);
    assert_eq!(plain, [Failed, Passed]);
}

#[tokio::test]
async fn lists_that_add_or_delete_wrongly_fail() {
    let rig = Rig::new(Behaviour::TodoList).await;
    const STRIKE: &str = "row.style.textDecoration = 'line-through'";
    const TWICE: &str = "list.append(row, row.cloneNode(true))";
    tokio::join!(
        rig.fails("skeleton", &[], "no visible, editable text field"),
        rig.fails("todo-script", &[("list.append(row)", "")], "appeared neither"),
        rig.fails("todo-script", &[("list.append(row)", TWICE)], "shown 2 times"),
        rig.fails("todo-script", &[(REMOVAL, STRIKE)], "All three items stayed"),
        rig.fails(
            "todo-script",
            &[(REMOVAL, "list.lastChild.remove()")],
            "second item is still shown"
        ),
        rig.fails("todo-script", &[(REMOVAL, "list.replaceChildren()")], "first item is not shown"),
    );
}

#[tokio::test]
async fn lists_in_other_styles_pass() {
    let rig = Rig::new(Behaviour::TodoList).await;
    tokio::join!(
        rig.passes("todo-modal", &[]),
        rig.passes("todo-fields", &[]),
        rig.passes("todo-rows", &[]),
    );
}
