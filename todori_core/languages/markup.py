"""Reading the XML of manifests and reports, whatever namespace it declares."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element


def xml_root(content: str | bytes) -> "Element":
    """Its tags are without their namespace. Raises ValueError for what is not XML."""
    from xml.etree import ElementTree

    try:
        root = ElementTree.fromstring(content.strip())
    except ElementTree.ParseError as error:
        raise ValueError(str(error)) from None
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    return root


def elements_of(root: "Element", *tags: str) -> Iterator["Element"]:
    """Those with one of these tags, at any depth."""
    return (element for element in root.iter() if element.tag in tags)
