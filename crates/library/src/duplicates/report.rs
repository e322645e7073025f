//! The groups as one web page that needs no other file.

use base64::prelude::{BASE64_STANDARD, Engine};
use html_escape::encode_text;
use rayon::prelude::*;
use shapeseek_align::Relation;
use shapeseek_render::{Camera, Colour, Image, Object, Style, render};
use unit_prefix::NumberPrefix;

use super::picture::{Overlay, rounded};
use super::{Duplicates, Group, Member, SpareFile};
use crate::pictures::up_axis;
use crate::{Library, Model, formats};

/// The members of a group that get a picture, of its copies and of its relatives.
const PICTURED_MEMBERS: usize = 8;

/// The groups that get pictures. Beyond that, a page grows too large for a browser.
const PICTURED_GROUPS: usize = 500;

const PICTURE: Style = Style { width: 320, height: 240, samples: 2, occlusion: true };

/// An HTML page that shows `duplicates`, as found in `library` or in it `against` another.
///
/// It holds no script. A model that can no longer be read is listed without a picture.
pub fn html_report(
    duplicates: &Duplicates,
    library: &Library,
    against: Option<&Library>,
) -> String {
    let section = |(at, group): (usize, &Group)| {
        let reference =
            (at < PICTURED_GROUPS).then(|| against.unwrap_or(library).read(&group.reference).ok());
        section(at + 1, group, reference.flatten().as_ref(), library)
    };
    let sections: String = duplicates.groups.par_iter().enumerate().map(section).collect();
    let folder = |library: &Library| encode_text(&library.folder().to_string_lossy()).into_owned();
    let title = match against {
        None => format!("Duplicates in {}", folder(library)),
        Some(other) => format!("Models in {} that are in {}", folder(library), folder(other)),
    };
    let [copies, relatives] = duplicates.counts();
    let (groups, saving) = (duplicates.groups.len(), size(duplicates.saving()));
    let unpictured = match groups > PICTURED_GROUPS {
        true => format!(" The first {PICTURED_GROUPS} groups have pictures."),
        false => String::new(),
    };
    let (can_go, others) = duplicates.spare_files.iter().partition(|file| file.can_go());
    let spare = table("Spare files: all that they hold is elsewhere", can_go);
    let nearly_spare =
        table("Archives whose models are all elsewhere, but not their other files", others);
    format!(
        r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>{title}</title>
<style>{style}</style>
<h1>{title}</h1>
<p>Groups: {groups}. True copies: {copies}. Relatives: {relatives}. <b>Spare files take {saving}.</b>
{spare}{nearly_spare}<h2>Groups</h2>
<p class="note">Only geometry was compared. Each model that is not identical is laid over its
reference, and turns from grey to red where they part.{unpictured}
{sections}</html>
"#,
        style = include_str!("report.css")
    )
}

/// `files` under `heading`, largest first, or nothing if there are none.
fn table(heading: &str, mut files: Vec<&SpareFile>) -> String {
    let Some(first) = files.first() else { return String::new() };
    let last_heading = if first.can_go() { "" } else { "Only in it" };
    files.sort_by_key(|file| std::cmp::Reverse(file.bytes));
    let row = |file: &&SpareFile| {
        let [path, kept, unmatched] =
            [file.path.to_string(), file.where_kept(), file.what_is_unmatched()]
                .map(|text| format!("<td><code>{}</code>", encode_text(&text)));
        format!(
            "<tr>{path}<td>{}<td>{}<td>{}{kept}{unmatched}\n",
            size(file.bytes),
            file.models,
            file.relation
        )
    };
    format!(
        "<h2>{heading}</h2><div class=\"files\"><table>\
        <tr><th>File<th>Size<th>Models<th>Copies are<th>Kept in<th>{last_heading}\n{}</table></div>\n",
        files.iter().map(row).collect::<String>()
    )
}

/// `reference` is the group's reference as read, if it is to have pictures.
fn section(
    number: usize,
    group: &Group,
    reference: Option<&formats::Model>,
    library: &Library,
) -> String {
    let alone = reference.map(|model| {
        let camera = Camera::framing(up_axis(model.format).three_quarter_view(), [&model.mesh]);
        render(&[Object::flat(&model.mesh, Colour::MODEL)], &camera, PICTURE)
    });
    let list = |heading: &str, members: &[Member]| {
        let item = |(at, member): (usize, &Member)| {
            let is_pictured =
                at < PICTURED_MEMBERS && member.comparison.relation != Relation::Identical;
            let picture = reference.filter(|_| is_pictured).and_then(|reference| {
                let model = library.read(&member.file).ok()?;
                Some(
                    Overlay::new([reference, &model], &member.comparison, PICTURE.width)
                        .thumbnail(PICTURE),
                )
            });
            item(picture, &verdict(member), &member.file)
        };
        let items: String = members.par_iter().enumerate().map(item).collect();
        if members.is_empty() {
            items
        } else {
            format!("<div><h4>{heading}</h4><ul>{items}</ul></div>")
        }
    };
    let copies = group.members.partition_point(|member| member.comparison.relation.is_copy());
    let (copies, relatives) = group.members.split_at(copies);
    let saving =
        if group.saving > 0 { format!(": {} spare", size(group.saving)) } else { String::new() };
    format!(
        "<section><h3>Group {number}{saving}</h3><div><div><h4>Reference</h4><ul>{}</ul></div>{}{}</div></section>\n",
        item(alone, "", &group.reference),
        list("True copies", copies),
        list("Relatives", relatives),
    )
}

fn item(picture: Option<Image>, verdict: &str, model: &Model) -> String {
    let png = picture.map(|image| BASE64_STANDARD.encode(image.to_png()));
    let image = png.map(|png| format!(r#"<img alt="" src="data:image/png;base64,{png}">"#));
    let (image, path) = (image.unwrap_or_default(), model.path.to_string());
    let facts = format!("{}, {} triangles", size(model.bytes), model.triangles);
    format!("<li>{image}{verdict}<code>{}</code><small>{facts}</small></li>", encode_text(&path))
}

fn verdict(member: &Member) -> String {
    let comparison = &member.comparison;
    let mut text = format!("<b>{}</b>", comparison.relation);
    if comparison.scale != 1.0 {
        text += &format!(
            " × {}",
            format!("{:.3e}", comparison.scale).parse().unwrap_or(comparison.scale)
        );
    }
    if let Some([reference, own]) = comparison.unit_mix_up() {
        text += &format!(" ({own} for {reference}?)");
    }
    if comparison.mirrored && comparison.relation != Relation::Mirrored {
        text += ", mirrored";
    }
    if comparison.max_deviation > comparison.tolerance {
        text += &format!(", up to {} off", rounded(comparison.max_deviation));
    }
    format!(
        "<span>{text}{}</span>",
        if member.saving() > 0 { r#", <b class="spare">spare</b>"# } else { "" }
    )
}

fn size(bytes: u64) -> String {
    match NumberPrefix::decimal(bytes as f64) {
        NumberPrefix::Standalone(bytes) => format!("{bytes} B"),
        NumberPrefix::Prefixed(prefix, amount) => format!("{amount:.1} {prefix}B"),
    }
}
