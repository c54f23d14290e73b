//! The files in a reply that was written in one go.

/// A line with more words than this only mentions a file.
const LONGEST_TITLE: usize = 3;

struct Block<'a> {
    language: String,
    name: Option<&'a str>,
    /// Whether its name is its title, and no word of a sentence.
    is_titled: bool,
    content: String,
}

/// Each fenced block under the name that stands before it, or else the one that the page links to
/// or that is usual for its language. Replies quote snippets too, so a block with no title replaces
/// no file of the reply, and no file of the project that is twice its size.
pub(crate) fn files_in(reply: &str, size_of: impl Fn(&str) -> usize) -> Vec<(String, String)> {
    let (blocks, mut files) = (blocks_in(reply), Vec::<(String, String)>::new());
    let pages = blocks.iter().filter(|it| it.language == "html");
    let links = Vec::from_iter(pages.flat_map(|page| page.content.split(['"', '\''])));
    for Block { language, name, is_titled, content } in &blocks {
        let linked = links.iter().find(|link| {
            let is_unwritten = blocks.iter().all(|it| it.name != Some(link))
                && files.iter().all(|(own, _)| own != *link);
            ["css", "js", "javascript"].contains(&&**language)
                && name_in(link) == Some(link)
                && suits(link, language)
                && !link.contains("//")
                && is_unwritten
        });
        let linked = linked.map(|it| it.trim_start_matches('/'));
        let Some(name) = name.or(linked).or(usual_name(language)) else { continue };
        let is_snippet =
            files.iter().any(|(own, _)| own == name) || content.len() * 2 < size_of(name);
        if *is_titled || !is_snippet {
            files.push((name.into(), content.clone()));
        }
    }
    let is_bare_page = files.is_empty() && reply.trim_start().starts_with('<');
    files.extend(is_bare_page.then(|| ("index.html".into(), reply.into())));
    files
}

fn blocks_in(reply: &str) -> Vec<Block<'_>> {
    let (mut blocks, mut lines, mut before) = (Vec::new(), reply.lines(), "");
    while let Some(line) = lines.next() {
        let opening = line.trim_start();
        let ticks = opening.len() - opening.trim_start_matches('`').len();
        if ticks < 3 {
            before = if opening.is_empty() { before } else { line };
            continue;
        }
        let (fence, tag) = opening.split_at(ticks);
        let indent = &line[..line.len() - opening.len()];
        let inside = lines.by_ref().take_while(|it| it.trim() != fence);
        let content: String =
            inside.flat_map(|it| [it.strip_prefix(indent).unwrap_or(it), "\n"]).collect();
        let language = tag.split([' ', ':']).next().unwrap_or_default().to_lowercase();
        let is_command = ["sh", "bash", "shell", "console"].contains(&&*language);
        let words = before.split_whitespace().filter(|it| it.contains(char::is_alphabetic));
        let is_title = words.count() <= LONGEST_TITLE;
        let above = name_in(before).filter(|name| !is_command && suits(name, &language));
        let is_titled = name_in(tag).is_some() || is_title && above.is_some();
        blocks.push(Block { name: name_in(tag).or(above), language, is_titled, content });
        before = "";
    }
    blocks
}

/// The last word that looks like a file's path.
fn name_in(line: &str) -> Option<&str> {
    const EXTENSIONS: [&str; 9] = ["html", "css", "js", "mjs", "cjs", "json", "py", "txt", "svg"];
    let words = line
        .split(|it: char| !it.is_alphanumeric() && !"._-/".contains(it))
        .map(|it| it.trim_end_matches('.'));
    let is_file = |word: &&str| {
        word.rsplit_once('.').is_some_and(|(stem, end)| {
            !stem.is_empty() && stem != "Node" && EXTENSIONS.contains(&end)
        })
    };
    words.rev().find(is_file)
}

fn suits(name: &str, language: &str) -> bool {
    let extension = usual_name(language).and_then(|it| it.rsplit('.').next());
    extension.is_none_or(|it| name.ends_with(it))
}

fn usual_name(language: &str) -> Option<&'static str> {
    match language {
        "html" => Some("index.html"),
        "css" => Some("style.css"),
        "js" | "javascript" => Some("script.js"),
        "py" | "python" => Some("app.py"),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blocks_take_the_name_before_them_or_that_of_their_language() {
        let reply = "Here it is.\n\n**templates/page.html**:\n\n```html\n<h1>Hi</h1>\n```\n\
                     It renders page.html with:\n```python\nprint(1)\n```\n\
                     Then start app.py:\n```bash\npython3 app.py\n```\n\
                     1. `notes.txt`\n   ````\n   ```\n   ````\n```js:static/a.js\nlet a";
        let expected = [
            ("templates/page.html", "<h1>Hi</h1>\n"),
            ("app.py", "print(1)\n"),
            ("notes.txt", "```\n"),
            ("static/a.js", "let a\n"),
        ];
        assert_eq!(
            files_in(reply, |_| 0),
            expected.map(|(name, content)| (name.into(), content.into()))
        );
        assert_eq!(files_in("<p>Hi</p>", |_| 0), [("index.html".into(), "<p>Hi</p>".into())]);
        assert_eq!(files_in("I cannot.", |_| 0), []);
    }

    #[test]
    fn a_snippet_replaces_no_file_and_the_pages_links_name_the_rest() {
        let page = "<link href='styles.css'><script src=\"//cdn.test/a.js\"></script><script src=\"main.js\">\n";
        let snippet = "For red, add this to `index.html`:\n```html\n<b>\n```\n";
        let reply = format!(
            "```html\n{page}```\n```css\nb {{}}\n```\n```js\nlet a\n```\n{snippet}\
             Open index.html and you should see:\n```\nHi\n```"
        );
        let expected = [("index.html", page), ("styles.css", "b {}\n"), ("main.js", "let a\n")];
        assert_eq!(files_in(&reply, |_| 0), expected.map(|(name, it)| (name.into(), it.into())));
        assert_eq!(files_in(snippet, |_| 500), []);
        assert_eq!(files_in("index.html\n```html\n<b>\n```", |_| 500).len(), 1);
    }
}
