//! Cities, offers and bills as the templates take them, and their addresses.

use minijinja::{Value, context};
use url::form_urlencoded::byte_serialize;

use super::atlas::ATLAS;
use super::content::{Flight, Hotel, Kind, Travel};
use super::state::{COVER, Extras, UPGRADE};
use super::trip::{Dates, Rate, Trip, counted};
use crate::kit::Seed;

/// Offers are numbered from here in addresses.
const FIRST_NUMBER: usize = 4100;

fn offer_path(site: &Travel, at: usize) -> String {
    let section = if site.offers[at].hotel().is_some() { "stays" } else { "flights" };
    format!("{section}/{}", FIRST_NUMBER + at)
}

pub fn offer_at(site: &Travel, path: &str) -> Option<usize> {
    let at = path.split_once('/')?.1.parse::<usize>().ok()?.checked_sub(FIRST_NUMBER)?;
    (at < site.offers.len() && offer_path(site, at) == path).then_some(at)
}

/// The list that an offer is chosen from.
pub fn results_address(site: &Travel, offer: usize, dates: Dates) -> String {
    let name = |city: usize| byte_serialize(site.cities[city].as_bytes()).collect::<String>();
    let dates = dates.query();
    match &site.offers[offer].kind {
        Kind::Hotel(hotel) => format!("stays?q={}&{dates}", name(hotel.city)),
        Kind::Flight(it) => format!("flights?from={}&to={}&{dates}", name(it.from), name(it.to)),
    }
}

/// The id of an offer's card in a list.
pub fn card_id(seed: Seed, offer: usize) -> String {
    seed.id(&format!("card/{offer}"))
}

pub fn city(site: &Travel, at: usize) -> Value {
    let name = &site.cities[at];
    let code: String = name.chars().filter(|letter| letter.is_alphabetic()).take(3).collect();
    context! { name, code => code.to_uppercase(), number => at, tagline => ATLAS.cities[at].tagline }
}

pub fn offer(site: &Travel, at: usize) -> Value {
    let offer = &site.offers[at];
    let own = match &offer.kind {
        Kind::Hotel(it) => hotel(site, it),
        Kind::Flight(it) => flight(site, it),
    };
    context! { name => offer.name, number => at, path => offer_path(site, at), ..own }
}

fn hotel(site: &Travel, hotel: &Hotel) -> Value {
    let Hotel { district, stars, review_count, metres_from_centre, amenities, .. } = hotel;
    let acclaim = match hotel.score_tenths {
        90.. => "Wonderful",
        85.. => "Excellent",
        80.. => "Very good",
        _ => "Good",
    };
    context! {
        city => city(site, hotel.city),
        score => format!("{}.{}", hotel.score_tenths / 10, hotel.score_tenths % 10),
        acclaim, district, stars, review_count, metres_from_centre, amenities,
    }
}

fn flight(site: &Travel, flight: &Flight) -> Value {
    let clock = |minutes: u32| format!("{:02}:{:02}", minutes / 60, minutes % 60);
    context! {
        airline => flight.airline,
        origin => city(site, flight.from),
        city => city(site, flight.to),
        departs => clock(flight.departs),
        arrives => clock(flight.departs + flight.minutes),
        duration => format!("{} h {:02} min", flight.minutes / 60, flight.minutes % 60),
        nonstop => flight.nonstop,
    }
}

pub fn dates(dates: Dates) -> Value {
    context! {
        start => dates.start,
        end => dates.end(),
        start_field => dates.start.iso(),
        end_field => dates.end().iso(),
        guests => dates.guests,
        length => dates.is_stay().then(|| counted(dates.nights, "night")),
        party => dates.party(),
        query => dates.query(),
    }
}

/// What a trip's price pays for, such as `total for 3 nights`.
pub fn price_unit(trip: &Trip) -> String {
    let Dates { nights, .. } = trip.dates;
    let what = if trip.dates.is_stay() { counted(nights, "night") } else { trip.dates.party() };
    format!("total for {what}")
}

pub fn price(site: &Travel, trip: &Trip) -> Value {
    context! { amount => trip.price(site), unit => price_unit(trip) }
}

pub fn rate(site: &Travel, trip: &Trip) -> Value {
    context! {
        name => trip.rate.name(),
        terms => trip.rate.terms(),
        refundable => trip.rate == Rate::Flex,
        price => price(site, trip),
    }
}

fn upgrade_name(trip: &Trip) -> &'static str {
    if trip.dates.is_stay() { "Room upgrade" } else { "Seat upgrade" }
}

pub fn bill(site: &Travel, trip: &Trip, extras: &Extras) -> Value {
    let paid = [
        (extras.has_upgrade(), "upgrade", upgrade_name(trip), UPGRADE),
        (extras.has_cover(), "cover", "Trip cover", COVER),
    ];
    let paid = paid.into_iter().filter(|(taken, ..)| *taken);
    context! {
        offer => offer(site, trip.offer),
        dates => dates(trip.dates),
        rate => rate(site, trip),
        results => results_address(site, trip.offer, trip.dates),
        before_fees => trip.before_fees(site),
        fees => trip.fees(site),
        fees_name => site.offers[trip.offer].fees_name(),
        extras => paid.map(|(_, key, name, price)| context! { key, name, price }).collect::<Vec<_>>(),
        requests => extras.requests,
        total => trip.price(site) + extras.price(),
    }
}
