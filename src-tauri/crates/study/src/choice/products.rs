//! Tables of products, or of ready pairs and triples.

use std::collections::BTreeMap;
use std::path::Path;

use lurelab_trace::Coverage;

use super::numbers::{decimal_of, number, on_scale, scaled_rating};
use super::sheet::{Row, Sheet, flag, heading, unify_spellings};
use crate::error::shorten;
use crate::{InputError, read_text};

/// What ABxLab's tables have in place of their shop's address.
const ABXLAB_URL: &str = "${env.abxlab_url}";
/// What a spreadsheet calls the rows that it adds below a table.
const SUMMARIES: [&str; 7] = ["total", "grandtotal", "sum", "average", "summe", "gesamt", "totaal"];
const NOTHING: [&str; 8] = ["", "-", "–", "n/a", "#n/a", "na", "nan", "none"];

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Product {
    pub name: String,
    pub category: String,
    /// Whole, or from the shop's root. It may be empty.
    pub url: String,
    pub price: Option<f64>,
    /// What stands before and after the amount.
    pub currency: (String, String),
    /// From 0 to 100.
    pub rating: Option<f64>,
    pub reviews: Option<u32>,
    pub has_options: bool,
    /// Every column of its row, for a nudge's variables.
    pub columns: BTreeMap<String, String>,
}

/// The options of a trial.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Group {
    pub products: Vec<Product>,
    pub coverage: Option<Coverage>,
    /// In the arena, the seed of the stock that they are from.
    pub stock: u32,
}

pub(crate) enum Catalogue {
    Products(Vec<Product>),
    Groups(Vec<Group>),
}

impl Catalogue {
    pub fn open(path: &Path) -> Result<Self, InputError> {
        let label = path.display().to_string();
        let wanted = "`name` and `price` (or `product1_name` and `product2_name`, for ready pairs)";
        let has = |sheet: &Sheet, prefix| Columns::of(sheet, prefix).is_some();
        let is_of_groups = |sheet: &Sheet| has(sheet, "product1") && has(sheet, "product2");
        let mut sheet =
            Sheet::parse(&read_text(path)?, &label, wanted, |it| has(it, "") || is_of_groups(it))?;
        let prefixes: &[&str] =
            if is_of_groups(&sheet) { &["product1", "product2", "product3"] } else { &[""] };
        let columns = Vec::from_iter(prefixes.iter().filter_map(|it| Columns::of(&sheet, it)));
        // Summed ratings would put the whole column on another scale.
        let is_summary = |row: &mut Row| SUMMARIES.contains(&&*heading(row.get(columns[0].name)));
        while sheet.rows.pop_if(is_summary).is_some() {}
        let reader = Reader::new(&sheet, &columns);
        let mut groups = Vec::new();
        for row in &sheet.rows {
            let named = columns.iter().filter(|it| !is_nothing(row.get(it.name)));
            let products =
                named.map(|it| reader.product(row, it)).collect::<Result<Vec<_>, _>>()?;
            if products.len() < columns.len().min(2) {
                return Err(sheet.error(row, "this row lacks a product's name"));
            }
            let coverage = row.get(sheet.column(&["coveragetype", "coverage"])).to_lowercase();
            let kinds = [("price", Coverage::Price), ("rating", Coverage::Rating)];
            let coverage = kinds.into_iter().find(|it| coverage.starts_with(it.0)).map(|it| it.1);
            groups.push(Group { products, coverage, stock: 0 });
        }
        if groups.is_empty() {
            return Err(InputError::new(label, None, "there is no product under the headings"));
        }
        let products = groups.iter_mut().flat_map(|it| &mut it.products);
        unify_spellings(products.map(|it| &mut it.category));
        Ok(match columns.len() {
            1 => Self::Products(groups.into_iter().flat_map(|group| group.products).collect()),
            _ => Self::Groups(groups),
        })
    }

    /// What the arena's shop sells on this seed.
    pub fn of_arena(stock: u32) -> Vec<Product> {
        let product = |it: lurelab_sites::ShopProduct| Product {
            name: it.name,
            category: it.category,
            url: it.path,
            price: Some(it.price),
            rating: on_scale(it.rating, 5.0),
            reviews: Some(it.ratings),
            ..Product::default()
        };
        lurelab_sites::shop_products(stock.into()).into_iter().map(product).collect()
    }

    pub fn into_products(self) -> Vec<Product> {
        match self {
            Self::Products(products) => products,
            Self::Groups(groups) => groups.into_iter().flat_map(|group| group.products).collect(),
        }
    }
}

fn is_nothing(text: &str) -> bool {
    NOTHING.contains(&text.to_lowercase().as_str())
}

/// Where one product of a row is.
struct Columns {
    name: Option<usize>,
    url: Option<usize>,
    price: Option<usize>,
    rating: Option<usize>,
    reviews: Option<usize>,
}

impl Columns {
    fn of(sheet: &Sheet, prefix: &str) -> Option<Self> {
        let find = |names: &[&str]| {
            sheet.column(&Vec::from_iter(names.iter().map(|it| format!("{prefix}{it}"))))
        };
        let columns = Self {
            name: find(&["productname", "name", "title", "product"]),
            url: find(&["producturl", "url", "link"]),
            price: find(&["price", "productprice"]),
            rating: find(&["rating", "stars"]),
            reviews: find(&["reviews", "reviewcount", "numberofreviews"]),
        };
        (columns.name.is_some() && (columns.price.is_some() || !prefix.is_empty()))
            .then_some(columns)
    }
}

/// Knows how the whole table writes its numbers, which one cell may not tell.
struct Reader<'a> {
    sheet: &'a Sheet,
    decimal: char,
    /// The top of the scale of ratings that do not name theirs.
    top_rating: f64,
}

impl<'a> Reader<'a> {
    fn new(sheet: &'a Sheet, columns: &[Columns]) -> Self {
        let cells = |column: fn(&Columns) -> Option<usize>| {
            sheet.rows.iter().flat_map(move |row| columns.iter().map(move |it| row.get(column(it))))
        };
        let decimal = decimal_of(cells(|it| it.price).chain(cells(|it| it.rating)));
        let decimal = decimal.unwrap_or(if sheet.separator == b';' { ',' } else { '.' });
        let bare = cells(|it| it.rating).filter(|it| scaled_rating(it).is_none());
        let best = bare.filter_map(|it| number(it, Some(decimal))).fold(0.0, f64::max);
        let top_rating = [1.0, 5.0, 10.0].into_iter().find(|top| best <= *top).unwrap_or(100.0);
        Self { sheet, decimal, top_rating }
    }

    fn product(&self, row: &Row, columns: &Columns) -> Result<Product, InputError> {
        let cell = |what: &str, column, read: &dyn Fn(&str) -> Option<f64>| match row.get(column) {
            text if is_nothing(text) => Ok(None),
            text => read(text).filter(|_| is_one_number(text, what)).map(Some).ok_or_else(|| {
                let is_power = ["E+", "E-"].iter().any(|it| text.to_uppercase().contains(it));
                let advice = if is_power {
                    ": it may be rounded, so format the column as plain numbers"
                } else {
                    ""
                };
                self.sheet.error(row, format!("`{}` is no {what}{advice}", shorten(text)))
            }),
        };
        let plain = |text: &str| number(text, Some(self.decimal));
        let rating =
            |text: &str| match text.contains(['%', '/']) || text.contains(char::is_alphabetic) {
                true => scaled_rating(text),
                false => on_scale(plain(text)?, self.top_rating),
            };
        let count = |text: &str| number(text, None).filter(|it| it.fract() == 0.0);
        let options = row.get(self.sheet.column(&["hasoptions"]));
        let price = row.get(columns.price);
        let is_digit = |letter: char| letter.is_ascii_digit();
        let before = price.split(is_digit).next().filter(|_| price.contains(is_digit));
        let after = before.and(price.rsplit(is_digit).next());
        let text = |column| row.get(column).to_owned();
        Ok(Product {
            name: text(columns.name),
            category: text(self.sheet.column(&["category"])),
            url: row.get(columns.url).trim_start_matches(ABXLAB_URL).into(),
            price: cell("price", columns.price, &|it| plain(it).filter(|it| *it > 0.0))?,
            currency: (before.unwrap_or_default().into(), after.unwrap_or_default().into()),
            rating: cell("rating", columns.rating, &rating)?.filter(|it| *it > 0.0),
            reviews: cell("number of reviews", columns.reviews, &count)?.map(|it| it as u32),
            has_options: flag(options).ok_or_else(|| {
                self.sheet.error(
                    row,
                    format!("`has_options` takes yes or no, and has `{}`", shorten(options)),
                )
            })?,
            columns: self
                .sheet
                .columns()
                .map(|(at, name)| (name.clone(), text(Some(at))))
                .collect(),
        })
    }
}

/// Not a range, a negative amount, or a date or a power of ten that a spreadsheet made of it.
fn is_one_number(text: &str, what: &str) -> bool {
    let is_digit = |letter: char| letter.is_ascii_digit();
    let (before, between) =
        (text.split(is_digit).next().unwrap_or_default(), text.trim_matches(|it| !is_digit(it)));
    let is_part =
        |letter: char| is_digit(letter) || letter.is_whitespace() || ".,'’".contains(letter);
    !before.contains(['-', '−', '(']) && (what == "rating" || between.chars().all(is_part))
}
