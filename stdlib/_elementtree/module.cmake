krait_link_optional(_elementtree expat libexpat1-dev)
