//! Where a group's pages are.

use std::sync::Arc;

use url::Url;

use super::ARENA_PRODUCTS;
use super::plan::Plan;
use super::products::{Group, Product};
use super::stall::{ArenaShelf, Stall};
use crate::error::shorten;
use crate::tasks::{FolderTask, Folders, UrlTask, served_folder};
use crate::{InputError, TaskSource, parse_url};

pub(super) struct Place {
    pub source: Arc<dyn Fn(String) -> Arc<dyn TaskSource>>,
    /// From the source's start, which is the root of a served site.
    pub pages: Vec<String>,
    pub addresses: Vec<Url>,
    pub is_own_shop: bool,
}

impl Plan<'_> {
    pub fn place(&self, group: &Group, folders: &mut Folders) -> Result<Place, InputError> {
        let (entry, stock) = (self.entry, group.stock);
        let paths = Vec::from_iter(
            group.products.iter().map(|it| it.url.trim_start_matches('/').to_owned()),
        );
        let own =
            |source, pages| Ok(Place { source, pages, addresses: Vec::new(), is_own_shop: true });
        let is_whole = |product: &Product| product.url.contains("://");
        let has_base = entry.url.is_some() || entry.folder.is_some();
        if self.design.products == ARENA_PRODUCTS {
            if has_base {
                return Err(self.error("products", "the arena's shop has its own pages: leave out `url` and `folder`, or name a CSV"));
            }
            return own(Arc::new(move |goal| Arc::new(ArenaShelf { stock, goal })), paths);
        }
        if self.design.serve || !has_base && !group.products.iter().any(is_whole) {
            let products = group.products.clone();
            let pages = Stall::pages(&products);
            return own(
                Arc::new(move |goal| Arc::new(Stall { products: products.clone(), goal })),
                pages,
            );
        }
        if let Some(bare) = group.products.iter().find(|it| it.url.is_empty()) {
            return Err(self.error(
                "products",
                format!("`{}` has no address in the table", shorten(&bare.name)),
            ));
        }
        if let Some(written) = &entry.folder {
            let folder =
                served_folder(self.file, &format!("{}.folder", self.at), written, folders)?;
            if let Some(page) = paths.iter().find(|page| !folder.has_page(page)) {
                return Err(
                    self.error("products", format!("`{written}` has no page `{}`", shorten(page)))
                );
            }
            let source = move |goal| {
                Arc::new(FolderTask { folder: folder.clone(), start: String::new(), goal }) as _
            };
            return Ok(Place {
                source: Arc::new(source),
                pages: paths,
                addresses: Vec::new(),
                is_own_shop: false,
            });
        }
        let base =
            entry.url.as_deref().map(|url| parse_url(&format!("{}/", url.trim_end_matches('/'))));
        let base =
            base.transpose().map_err(|why| self.file.error(&format!("{}.url", self.at), why))?;
        let address = |product: &Product| match base.as_ref().filter(|_| !is_whole(product)) {
            Some(base) => base.join(&product.url).map_err(|error| error.to_string()),
            None => parse_url(&product.url),
        };
        let addresses = group.products.iter().map(address).collect::<Result<Vec<_>, _>>();
        let addresses = addresses.map_err(|why| self.error("products", why))?;
        let (url, pages) = (addresses[0].clone(), addresses.iter().map(Url::to_string).collect());
        let source = move |goal| Arc::new(UrlTask { url: url.clone(), goal }) as _;
        Ok(Place { source: Arc::new(source), pages, addresses, is_own_shop: false })
    }
}
