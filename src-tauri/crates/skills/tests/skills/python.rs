use lurelab_skills::{Library, PythonLibrary};

const CODE: &str = r#"import asyncio

async def find_order(page, number: str, *, exact: bool = False):
    """
    Opens an order.

    Args:
        number: Its number.
    """
    text = "async def not_a_function(page): pass"
    await page.locator(f"tr.o{number}").click()

def total(page):  # not async
    return 1

async def cancel_order(
    page,
    number,  # a comment
):
    '''Cancels it.'''
    await find_order(page, number)
"#;

#[test]
fn a_skillweaver_library_is_listed_with_or_without_its_other_files() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| std::fs::write(folder.path().join(name), text).unwrap();
    write("kb_post_code.py", &CODE.replace('\n', "\r\n"));
    let bare = PythonLibrary::read(&folder.path().join("kb_post_code.py")).unwrap();
    let signatures = Vec::from_iter(bare.functions.iter().map(|it| it.signature()));
    assert_eq!(signatures, ["find_order(number, exact?)", "total()", "cancel_order(number)"]);
    let [find, total, cancel] = &bare.functions[..] else { unreachable!() };
    assert_eq!((find.uses_selectors, find.test_count, total.is_async), (true, None, false));
    assert_eq!(
        (&*cancel.docstring, &cancel.calls[..]),
        ("Cancels it.", &["find_order".to_owned()][..])
    );
    assert!(find.docstring.starts_with("Opens an order.\n\nArgs:"));

    write("kb_post_metadata.json", r#"{"functions": {"total": {"version": 2, "test_count": 1}}}"#);
    write("kb_post_semantic_knowledge.txt", "Orders are slow.");
    write("kb_post_code.py", &format!("{CODE}\nasync def broken(page:\n"));
    let prefix = folder.path().join("kb_post");
    let whole = PythonLibrary::read(&prefix).unwrap();
    assert_eq!(
        (whole.functions[1].version, &*whole.notes, whole.warnings.len()),
        (Some(2), "Orders are slow.", 1)
    );
    assert!(Library::open_or_create(&prefix).unwrap_err().message.contains("lurelab skills port"));
}
