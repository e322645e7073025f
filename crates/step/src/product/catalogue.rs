//! The links between products and their shapes, which a file states only backwards.

use rustc_hash::FxHashMap;

use crate::error::Result;
use crate::exchange::{Entity, Exchange, Value};

/// Values listed by the number of an entity.
pub struct Table<T>(FxHashMap<u64, Vec<T>>);

/// A `REPRESENTATION_RELATIONSHIP`. The standard has the component first and the assembly second.
#[derive(Clone, Copy)]
pub struct Relation<'a> {
    pub representations: [Entity<'a>; 2],
    pub transformation: Option<Value<'a>>,
}

/// One use of a product in another.
pub struct Usage<'a> {
    pub number: u64,
    pub component: Entity<'a>,
}

/// Everything that is needed to walk from a product down to its bodies.
#[derive(Default)]
pub struct Catalogue<'a> {
    /// Every `PRODUCT_DEFINITION`.
    pub products: Vec<Entity<'a>>,
    /// The representations of each product or usage.
    pub shapes: Table<Entity<'a>>,
    /// The product that each representation belongs to.
    pub owners: FxHashMap<u64, Entity<'a>>,
    /// For each representation, those that stand in the same coordinates.
    pub companions: Table<Entity<'a>>,
    /// The components of each product.
    pub usages: Table<Usage<'a>>,
    /// Where each usage puts its component.
    pub placings: Table<Relation<'a>>,
    /// For each representation, those that are placed in it with no usage to say so.
    pub inserts: Table<Relation<'a>>,
    /// The documents of each product or representation.
    pub documents: Table<Entity<'a>>,
    /// The file names that are assigned to each document.
    pub file_names: Table<Value<'a>>,
}

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self(FxHashMap::default())
    }
}

impl<T> Table<T> {
    pub fn of(&self, number: u64) -> &[T] {
        self.0.get(&number).map_or(&[], Vec::as_slice)
    }

    fn add(&mut self, number: u64, value: T) {
        self.0.entry(number).or_default().push(value);
    }
}

impl<'a> Catalogue<'a> {
    pub fn of(file: &'a Exchange) -> Result<Self> {
        let mut catalogue = Self::default();
        let (mut relations, mut usage_of) = (Vec::new(), FxHashMap::default());
        for entity in file.entities() {
            match entity.kind {
                "PRODUCT_DEFINITION" | "PRODUCT_DEFINITION_WITH_ASSOCIATED_DOCUMENTS" => {
                    catalogue.products.push(entity)
                }
                "NEXT_ASSEMBLY_USAGE_OCCURRENCE" | "QUANTIFIED_ASSEMBLY_COMPONENT_USAGE" => {
                    let [_, _, _, assembly, component] = entity.fields();
                    catalogue.usages.add(
                        assembly.reference()?,
                        Usage { number: entity.number, component: component.entity()? },
                    );
                }
                "CONTEXT_DEPENDENT_SHAPE_REPRESENTATION" => {
                    let [relation, shape] = entity.fields();
                    usage_of.insert(
                        relation.reference()?,
                        shape.entity()?.fields::<3>()[2].reference()?,
                    );
                }
                "SHAPE_REPRESENTATION_RELATIONSHIP"
                | "REPRESENTATION_RELATIONSHIP_WITH_TRANSFORMATION" => relations.push(entity),
                "" if entity.is("REPRESENTATION_RELATIONSHIP") => relations.push(entity),
                _ => {}
            }
            // Annotations use these same entities, and one that is broken does the shape no harm.
            _ = catalogue.add_description(entity);
        }
        for entity in relations {
            let kinds =
                ["REPRESENTATION_RELATIONSHIP", "REPRESENTATION_RELATIONSHIP_WITH_TRANSFORMATION"];
            let [_, _, first, second, transformation] = entity.inherited(0, &kinds);
            if first.optional().and(second.optional()).is_none() {
                continue;
            }
            let (first, second) = (first.link()?, second.link()?);
            let relation = Relation {
                representations: [first, second],
                transformation: transformation.optional(),
            };
            match usage_of.get(&entity.number) {
                Some(&usage) => catalogue.placings.add(usage, relation),
                None if relation.transformation.is_some() => {
                    catalogue.inserts.add(second.number, relation)
                }
                None => {
                    catalogue.companions.add(first.number, second);
                    catalogue.companions.add(second.number, first);
                }
            }
        }
        Ok(catalogue)
    }

    /// The product that `representation`, or a companion of it, belongs to.
    pub fn owner(&self, representation: Entity<'a>) -> Option<Entity<'a>> {
        let near = [&representation]
            .into_iter()
            .chain(self.companions.of(representation.number).iter().take(16));
        near.filter_map(|near| self.owners.get(&near.number)).next().copied()
    }

    /// Notes `entity` if it ties a shape or a document to something.
    fn add_description(&mut self, entity: Entity<'a>) -> Result<()> {
        match entity.kind {
            "SHAPE_DEFINITION_REPRESENTATION" | "PROPERTY_DEFINITION_REPRESENTATION" => {
                let [property, representation] = entity.fields();
                let (property, representation) = (property.entity()?, representation.link()?);
                let subject = property.fields::<3>()[2].entity()?;
                if subject.kind == "DOCUMENT_FILE" {
                    self.documents.add(representation.number, subject);
                } else if property.kind == "PRODUCT_DEFINITION_SHAPE" {
                    self.shapes.add(subject.number, representation);
                    if subject.kind.starts_with("PRODUCT_DEFINITION") {
                        self.owners.entry(representation.number).or_insert(subject);
                    }
                } else if representation.kind.ends_with("BREP_SHAPE_REPRESENTATION") {
                    // A part of several bodies may give each as an aspect of its shape.
                    let aspect = if property.kind == "SHAPE_ASPECT" { property } else { subject };
                    if aspect.kind == "SHAPE_ASPECT" {
                        let shape = aspect.fields::<3>()[2].entity()?;
                        self.shapes.add(shape.fields::<3>()[2].reference()?, representation);
                    }
                }
            }
            "APPLIED_DOCUMENT_REFERENCE" => {
                let [document, _, subjects] = entity.fields();
                for subject in subjects.list()? {
                    self.documents.add(subject.reference()?, document.entity()?);
                }
            }
            "PRODUCT_DEFINITION_WITH_ASSOCIATED_DOCUMENTS" => {
                for document in entity.last_fields::<1>()[0].list()? {
                    self.documents.add(entity.number, document.entity()?);
                }
            }
            "APPLIED_EXTERNAL_IDENTIFICATION_ASSIGNMENT" => {
                let [name, _, _, documents] = entity.fields();
                for document in documents.list()? {
                    self.file_names.add(document.reference()?, name);
                }
            }
            _ => {}
        }
        Ok(())
    }
}
